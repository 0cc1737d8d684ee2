"""Reading and writing leave the process as they found it."""

import subprocess
import sys

from players import PICTURE, make, needs_ffmpeg

SCRIPT = """
import logging, os, sys, warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import cv2, av, numba, numpy, pillow_heif
from PIL import Image

def settings():
    Image.init()
    log = av.logging.get_level(), av.logging.get_skip_repeated(), list(logging.getLogger("libav").handlers)
    return log, dict(os.environ), list(warnings.filters), sorted(Image.OPEN), pillow_heif.options.THUMBNAILS

before = settings()
from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip
from vidstyle.media.stills import read_picture, write_picture
import vidstyle.media.write.writer

def job(number):
    still = Path(sys.argv[1]).with_name(f"{number}.heic")
    write_picture(still, numpy.zeros((16, 16, 3), numpy.uint8))
    with open_clip(Path(sys.argv[1]), Request()) as clip:
        return len(list(clip.frames())), read_picture(still).shape

assert set(ThreadPoolExecutor(3).map(job, range(6))) == {(25, (16, 16, 3))}
assert settings() == before
"""


@needs_ffmpeg
def test_jobs_on_threads_leave_no_trace(tmp_path):
    source = make(tmp_path / "in.mp4", PICTURE)
    result = subprocess.run([sys.executable, "-c", SCRIPT, source], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
