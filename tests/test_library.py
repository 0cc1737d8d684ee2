"""The engine inside another program: progress, cancelling, threads, forks, and leaving no trace."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from long_jobs import CHUNK, MOVING, command, lumas, run, work_folder
from PIL import Image
from players import make, needs_ffmpeg
from skimage import data

from vidstyle import (
    Cancelled,
    Options,
    Progress,
    Style,
    VidstyleError,
    stylize,
    stylize_folder,
    stylize_image,
    stylize_video,
)
from vidstyle.style.analysis import Analysis

pytestmark = needs_ffmpeg

PHOTO = data.astronaut()[::4, ::4]
FRAMES = 110
CLIP = Path(__file__).parents[1] / "samples" / "clip.mp4"
every_way = pytest.mark.parametrize("how", ["whole", "chunks", "spread"])


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make(tmp_path_factory.mktemp("source") / "in.mp4", MOVING, "-f lavfi -i sine=d=4.4")


@pytest.fixture(scope="module")
def style():
    return Style("oil")


def script(text, *arguments):
    result = subprocess.run([sys.executable, "-c", text, *arguments], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr


@every_way
def test_progress_rises_to_the_total_in_place_of_the_bar(source, tmp_path, capfd, how):
    seen = []
    run(source, tmp_path / "out.mp4", how, on_progress=seen.append, quiet=False)
    assert seen[0] == Progress(0, FRAMES) and seen[-1] == Progress(FRAMES, FRAMES) and len(seen) > 3
    assert sorted(seen, key=lambda progress: progress.done) == seen and not capfd.readouterr().err


@every_way
def test_cancelling_keeps_only_whole_chunks_and_the_job_resumes(source, tmp_path, how):
    target, cancel = tmp_path / "out.mp4", Event()
    with pytest.raises(Cancelled):
        run(source, target, how, cancel=cancel, on_progress=lambda now: now.done > 3 * CHUNK and cancel.set())
    assert list(tmp_path.iterdir()) == ([] if how == "whole" else [work_folder(target)])
    report = run(source, target, how)
    assert len(lumas(target)) == FRAMES and any("resuming" in said for said in report.notices) == (how != "whole")


def test_a_batch_and_arrays_report_progress_and_can_be_cancelled(tmp_path, style):
    for name in "abcdefgh":
        Image.fromarray(PHOTO).save(tmp_path / f"{name}.png")
    cancel, seen = Event(), []
    settings = {
        "strength": 0,
        "cancel": cancel,
        "on_progress": lambda now: seen.append(now) or now.done < 2 or cancel.set(),
    }
    with pytest.raises(Cancelled):
        stylize_folder(tmp_path, tmp_path / "out", style, jobs=1, **settings)
    assert seen[-1] == Progress(2, 8) and len(list((tmp_path / "out").glob("[!.]*"))) == 2
    cancel.clear()
    with pytest.raises(Cancelled):
        list(stylize([PHOTO] * 5, style, **settings))
    assert seen[-1] == Progress(2, 5)


def test_jobs_on_threads_paint_as_they_do_alone_and_keep_their_own_notices(source, tmp_path, style):
    def job(name):
        return stylize_video(source, tmp_path / name, style, end=0.4, keep_faces=0, quiet=True)

    job("alone.gif")
    with ThreadPoolExecutor(3) as threads:
        gif, mp4, again = threads.map(job, ["a.gif", "b.mp4", "c.gif"])
    assert len({(tmp_path / name).read_bytes() for name in ("alone.gif", "a.gif", "c.gif")}) == 1
    assert mp4.notices == [] and gif.notices == again.notices and "not carried" in gif.notices[0]


def test_one_style_does_not_wait_for_the_analysis_of_another(monkeypatch):
    begun, released = Event(), Event()
    monkeypatch.setattr(
        Analysis, "of", lambda *_: released.set() if begun.is_set() else begun.set() or released.wait(20)
    )
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(Style("oil").analysis, Options())
        assert begun.wait(60)
        Style("pastel").analysis(Options())
        assert first.result() is True


def test_jobs_on_threads_leave_no_trace_in_the_process(tmp_path):
    script(
        """
import logging, multiprocessing, os, signal, sys, warnings
from concurrent.futures import ThreadPoolExecutor
from skimage import data
from vidstyle import stylize_image, stylize_video
def traces():
    ignored = [rule for rule in warnings.filters if rule[2] is Warning]
    start = multiprocessing.get_start_method(allow_none=True)
    handlers = signal.getsignal(signal.SIGINT), logging.root.handlers[:]
    return ignored, start, handlers, os.fstat(2).st_ino, dict(os.environ)
def job(index):
    stylize_image(data.astronaut(), "oil")
    stylize_video(sys.argv[1], f"{sys.argv[2]}/{index}.mp4", "oil", end=0.2, size="96x")
before = traces()
list(ThreadPoolExecutor(3).map(job, range(3)))
assert traces() == before, [(a, b) for a, b in zip(before, traces()) if a != b]
assert all(sys.modules[name].__file__ for name in ("matplotlib", "sounddevice") if name in sys.modules)
""",
        CLIP,
        tmp_path,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_paints_after_its_parent(tmp_path):
    script(
        """
import multiprocessing, sys
from skimage import data
from vidstyle import Style, stylize_image, stylize_video
style = Style("oil")
def job(name):
    stylize_video(sys.argv[1], f"{sys.argv[2]}/{name}.mp4", style, end=0.2, size="96x", quiet=True)
    return stylize_image(data.astronaut(), style)
painted = job("parent")
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert (pool.apply_async(job, ["child"]).get(200) == painted).all()
""",
        CLIP,
        tmp_path,
    )


@pytest.mark.parametrize("white", [True, np.uint8(255), 1.0])
def test_a_mask_can_be_an_array_and_a_picture_a_path(tmp_path, style, white):
    Image.fromarray(PHOTO).save(tmp_path / "photo.png")
    half = np.repeat([[False, True]], 50, axis=1)
    Image.fromarray(half).save(tmp_path / "mask.png")
    masked = stylize_image(tmp_path / "photo.png", style, keep_faces=0, mask=half * white)
    assert (masked == stylize_image(PHOTO, style, keep_faces=0, mask=tmp_path / "mask.png")).all()
    assert (masked[:, :56] == PHOTO[:, :56]).all() and (masked != PHOTO).any()


@every_way
def test_an_array_masks_a_video(source, tmp_path, style, how):
    run(source, tmp_path / "out.mkv", how, style, strength=1, end=2, codec="ffv1", mask=np.zeros((4, 4), bool))
    run(source, tmp_path / "plain.mkv", "whole", end=2, codec="ffv1")
    assert np.array_equal(lumas(tmp_path / "out.mkv"), lumas(tmp_path / "plain.mkv"))


@pytest.mark.parametrize("mask", [np.full((4, 4), 255.0), np.zeros(4, bool), np.full((4, 4), np.nan), 5])
def test_a_bad_mask_is_refused(style, mask):
    with pytest.raises(VidstyleError, match="mask must be"):
        stylize_image(PHOTO, style, mask=mask)


@pytest.mark.skipif(os.name != "posix", reason="needs a shell and flock")
class TestAwkwardSurroundings:
    def test_closed_stderr(self, source, tmp_path):
        subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *command(source, tmp_path / "out.gif")], check=True)
        assert len(lumas(tmp_path / "out.gif")) == FRAMES

    def test_stderr_that_nobody_reads(self, source, tmp_path):
        with subprocess.Popen(command(source, tmp_path / "out.gif"), stderr=subprocess.PIPE) as process:
            process.stderr.close()
        assert process.returncode == 0 and len(lumas(tmp_path / "out.gif")) == FRAMES

    def test_forbidden_scheduler(self, source, tmp_path):
        refusing = "import os, sys; os.sched_setscheduler = lambda *_: os.close(-1)\n"
        script(refusing + "from vidstyle.cli import main; sys.exit(main())", *command(source, tmp_path / "out.mp4")[3:])
        assert len(lumas(tmp_path / "out.mp4")) == FRAMES

    @pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS])
    def test_mount_without_locks(self, source, tmp_path, monkeypatch, code):
        def refuse(*_):
            raise OSError(code, os.strerror(code))

        monkeypatch.setattr("fcntl.flock", refuse)
        run(source, tmp_path / "out.mp4", "chunks")
        assert list(tmp_path.iterdir()) == [tmp_path / "out.mp4"]
