"""The model's file, its download from a loopback server, and the fall back to the cascade."""

import hashlib
import os
import socket
import subprocess
import sys
import zipfile
from collections import UserList
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
import skimage.data
from requests.exceptions import InvalidSchema

from vidstyle.errors import VidstyleError
from vidstyle.people import detect, model
from vidstyle.people.cascade import Cascade
from vidstyle.people.runtime import once_per_process, start_task

MODEL = Path(os.environ.get("VIDSTYLE_FACE_MODEL") or Path(__file__).parents[3] / "shared/models/face_landmarker.task")
CONTENT = b"stands in for the model"


@pytest.fixture(params=["FACE", "PERSON"])
def requests(request, monkeypatch, tmp_path):
    """Allow downloads, from a server of our own into an empty cache, and list the requests that it gets."""
    served = UserList()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.append(self.path)
            self.send_response(200 if self.path == "/model" else 404)
            self.end_headers()
            self.wfile.write(CONTENT)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        ours = {"url": f"http://127.0.0.1:{server.server_port}/model", "sha256": hashlib.sha256(CONTENT).hexdigest()}
        served.model = replace(getattr(model, request.param), **ours)
        for name in "FACE", "PERSON":
            monkeypatch.setattr(model, name, replace(getattr(model, name), **ours))
            monkeypatch.delenv(f"VIDSTYLE_{name}_MODEL", raising=False)
        monkeypatch.setattr(model, "user_cache_path", lambda name: tmp_path / name)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("VIDSTYLE_OFFLINE", raising=False)
        yield served
        server.shutdown()


def test_the_model_is_downloaded_once_with_a_notice(requests, caplog, monkeypatch):
    assert model.locate(requests.model).read_bytes() == CONTENT
    monkeypatch.setenv("VIDSTYLE_OFFLINE", "1")
    assert model.locate(requests.model).read_bytes() == CONTENT
    assert len(requests) == 1
    assert [message.split()[0] for message in caplog.messages] == ["downloading"]


def test_a_damaged_copy_is_replaced(requests):
    model.locate(requests.model).write_bytes(b"half of it")
    assert model.locate(requests.model).read_bytes() == CONTENT


@pytest.mark.parametrize(("setting", "reason"), [("sha256", "checksum"), ("url", "could not be downloaded")])
def test_a_failed_download_leaves_no_file(requests, monkeypatch, tmp_path, setting, reason):
    requests.model = replace(requests.model, **{setting: getattr(requests.model, setting)[:-1] + "x"})
    with pytest.raises(model.ModelUnavailable, match=reason):
        model.locate(requests.model)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_missing_socks_package_is_not_called_a_wrong_checksum(requests, monkeypatch):
    def refuse(*_, **__):
        raise InvalidSchema("Missing dependencies for SOCKS support.")

    monkeypatch.setattr("requests.get", refuse)
    with pytest.raises(model.ModelUnavailable, match=r"could not be downloaded .*SOCKS"):
        model.locate(requests.model)


def test_a_silent_server_times_out(requests, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        requests.model = replace(requests.model, url=f"http://127.0.0.1:{silent.getsockname()[1]}/model")
        monkeypatch.setattr(model, "TIMEOUT", 0.05)
        with pytest.raises(model.ModelUnavailable, match="Timeout"):
            model.locate(requests.model)


@pytest.mark.parametrize("obstacle", ["offline", "no mediapipe"])
def test_the_cascade_takes_over_with_one_notice_and_no_request(requests, monkeypatch, caplog, obstacle):
    if obstacle == "offline":
        monkeypatch.setenv("VIDSTYLE_OFFLINE", "1")
    else:
        monkeypatch.setattr(detect, "find_spec", lambda name: None)
    monkeypatch.setattr(detect, "_load", once_per_process(detect._load.__wrapped__))
    detectors = [detect.detector(), detect.detector()]
    assert all(isinstance(detector, Cascade) for detector in detectors)
    assert len(caplog.messages) == 1 and "cascade" in caplog.text
    assert not requests


@pytest.mark.parametrize("name", ["absent.task", "notes.txt", "other.zip", "."])
@pytest.mark.parametrize("variable", ["VIDSTYLE_FACE_MODEL", "VIDSTYLE_PERSON_MODEL"])
def test_a_wrong_model_path_is_an_error(monkeypatch, tmp_path, name, variable):
    (tmp_path / "notes.txt").write_text("not a model")
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    monkeypatch.setenv(variable, str(tmp_path / name))
    with pytest.raises(VidstyleError, match=variable):
        model.check()


@pytest.mark.skipif(not MODEL.exists(), reason="needs the face model")
@pytest.mark.parametrize("start", ["", "skip_unused_imports()"])
def test_mediapipe_loads_late_and_silently(start):
    script = f"""
import sys, numpy as np, cv2
from vidstyle.people.runtime import skip_unused_imports
{start}
from vidstyle.people.track import track
from vidstyle.core.frame import Frame
grey = np.full((512, 512), 128, np.uint8)
track(None, Frame(grey, grey, grey), None, 0)
assert "mediapipe" not in sys.modules
assert track(None, Frame(cv2.imread(sys.argv[1])[..., 1], grey, grey), None, 0).regions[0].landmarks is not None
assert ("matplotlib" in sys.modules) == {not start} and "pooch" not in sys.modules
print("still heard", file=sys.stderr)
"""
    environment = os.environ | {"VIDSTYLE_FACE_MODEL": str(MODEL), "VIDSTYLE_OFFLINE": "1"}
    portrait = Path(skimage.data.__file__).with_name("astronaut.png")
    run = subprocess.run([sys.executable, "-c", script, portrait], env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "still heard\n")


def test_only_the_native_log_lines_are_kept_from_stderr(capfd):
    native = b"W0000 00:00:1799076931.263 4711 inference_feedback_manager.cc:121] Feedback manager requires\n"
    start_task(SimpleNamespace, lambda _: os.write(2, b"from the host\n50%" + native + b" done\n"))
    assert capfd.readouterr().err == "from the host\n50% done\n"
