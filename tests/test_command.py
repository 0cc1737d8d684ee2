"""The command as a process: what it says, what it refuses at once, and how it stops."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from vidstyle import Style, VidstyleError, stylize, stylize_video
from vidstyle.jobs.style import unpickled

CLIP = Path(__file__).parents[1] / "samples" / "clip.mp4"
SMALL = {"end": 0.5, "size": "160x", "keep_faces": 0, "quiet": True}

# The command, with a stage of the painting replaced.
WITH_STAGE = """
import logging, os, signal, sys, time, vidstyle.engine.step as paint
from vidstyle.cli import main
from vidstyle.people.runtime import _native_logs_removed
def interrupt():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(100)
class Dropping:
    def __del__(self):
        interrupt()
def stuck(*_):
    with _native_logs_removed():
        logging.getLogger("vidstyle").warning("a notice")
        interrupt()
def dropping(*_):
    Dropping()
    for _ in range(10_000):
        time.sleep(0.01)
def disguising(*_):
    try:
        interrupt()
    except KeyboardInterrupt:
        raise ImportError from None
signal.signal(signal.SIGINT, signal.default_int_handler)
setattr(paint, sys.argv[1], globals()[sys.argv[2]])
sys.exit(main(sys.argv[3:]))
"""


@pytest.mark.parametrize("stage, fault", [("observe", "stuck"), ("finish", "dropping"), ("finish", "disguising")])
def test_interrupt_is_prompt_and_heard_wherever_it_lands(tmp_path, stage, fault):
    job = [CLIP, tmp_path / "out.mp4", "-t", "oil", "--size", "160x", "--keep-faces", "0"]
    command = [sys.executable, "-c", WITH_STAGE, stage, fault, *job]
    result = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert result.returncode == 130 and not any(tmp_path.iterdir())
    assert result.stderr.endswith("vidstyle: interrupted\n") and "Traceback" not in result.stderr
    assert fault != "stuck" or "vidstyle: a notice" in result.stderr


@pytest.mark.parametrize("stage", ["observe", "update", "finish"])
def test_error_in_a_stage_reaches_the_caller(tmp_path, monkeypatch, stage):
    monkeypatch.setattr(f"vidstyle.engine.step.{stage}", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stylize_video(CLIP, tmp_path / "out.mp4", "oil", **SMALL)
    assert not any(tmp_path.iterdir())


def test_wrong_face_model_is_refused_before_any_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("VIDSTYLE_FACE_MODEL", str(tmp_path / "missing.task"))
    with pytest.raises(VidstyleError, match="VIDSTYLE_FACE_MODEL"):
        stylize_video(CLIP, tmp_path / "out.mp4", "oil")
    with pytest.raises(VidstyleError, match="VIDSTYLE_FACE_MODEL"):
        stylize([], "oil")
    assert not capsys.readouterr().err


def test_pair_needs_the_fast_mode(tmp_path):
    with pytest.raises(VidstyleError, match="add fast"):
        stylize_video(CLIP, tmp_path / "out.mp4", "oil", pair="photo.png")


def test_worker_analyses_a_template_once():
    first, second = (Style(np.random.default_rng(seed).integers(0, 256, (64, 64, 3), np.uint8)) for seed in (0, 1))
    assert unpickled(first.pickled()) is unpickled(first.pickled()) is not unpickled(second.pickled())
