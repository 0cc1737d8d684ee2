"""Debian's ffmpeg and ffprobe, as the maker of test files and as an independent reader of outputs."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from vidstyle import stylize_video
from vidstyle.core.colour import to_rgb
from vidstyle.media.read.clip import Request
from vidstyle.media.read.sources import open_clip

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg and ffprobe")

PICTURE = "-f lavfi -i testsrc2=s=96x64:r=25:d=1,gblur=sigma=2"
TONE = "-f lavfi -i sine=d=1"


def ffmpeg(*arguments):
    """Strings are split into words; paths are passed whole."""
    words = [word for part in arguments for word in ([f"file:{part}"] if isinstance(part, Path) else part.split())]
    return subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *words], check=True, capture_output=True).stdout


def make(path, *arguments):
    ffmpeg(*arguments, path)
    return path


def probe(path, *arguments):
    command = ["ffprobe", "-v", "quiet", "-of", "json", "-show_streams", "-show_format", "-show_chapters"]
    return json.loads(subprocess.run([*command, *arguments, f"file:{path}"], check=True, capture_output=True).stdout)


def tracks(path, kind):
    return [track for track in probe(path)["streams"] if track["codec_type"] == kind]


def frame_times(path):
    frames = probe(path, "-select_streams", "V:0", "-show_entries", "frame=best_effort_timestamp_time")["frames"]
    return np.array([float(frame.get("best_effort_timestamp_time", "nan")) for frame in frames])


def shown(path, matrix="auto", decoder=""):
    """Every frame as a player shows it, shrunk to 32x32 RGBA."""
    scale = f"scale=32:32:flags=area+accurate_rnd+full_chroma_int:in_color_matrix={matrix}"
    raw = ffmpeg(decoder, "-i", path, f"-map 0:V:0 -vsync passthrough -vf {scale} -pix_fmt rgba -f rawvideo -")
    return np.frombuffer(raw, np.uint8).reshape(-1, 32, 32, 4).astype(float)


def heard(path, track=0):
    """The sound at 8 kHz, with sample 0 at the file's time zero."""
    raw = ffmpeg("-copyts -i", path, f"-map 0:a:{track} -af aresample=8000:async=1:first_pts=0:min_hard_comp=0.001",
                 "-ac 1 -f f32le -")  # fmt: skip
    return np.frombuffer(raw, np.float32)


def frames_of(path, **request):
    """Every frame of an input, as RGB, and its clip."""
    with open_clip(path, Request(**request)) as clip:
        return [to_rgb(frame) for frame in clip.frames()], clip


def passed_through(source, target, **options):
    """The output of `--strength 0`."""
    stylize_video(source, target, "oil", **{"strength": 0, "quiet": True} | options)
    return target
