"""Speed as a ratio to `cv2.stylization` in the same run, and memory."""

import shutil
import subprocess
from collections import deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import median
from time import time

import cv2  # isort: skip
import av
import numpy as np

from benchmarks.footage import FRAMES, Footage, shared, template
from benchmarks.timing import COMMAND, Run, beside_yardstick, run, show, stylization, timed
from vidstyle import Options, Style, stylize, stylize_image
from vidstyle.core.colour import from_rgb
from vidstyle.core.planes import with_half_chroma
from vidstyle.jobs.paint import paint
from vidstyle.options import MEDIA

UHD = 3840, 2160
CORE = "juggle_720p", "cups_occlusion_720p", "pan_720p"


def video(
    footage: Footage, name: str, source: Path, *options: object, target: str = "out.mp4", **settings: object
) -> Run:
    job = source, footage.folder / target, "-t", template(name), *options
    result, against = beside_yardstick(source, lambda: run(footage.folder, *job, **settings))
    show(" ".join([name, *map(str, options[:2])])[:34], result.per_frame, against, f"{result.megabytes:.0f} MB")
    return result


def warm_up(footage: Footage) -> None:
    job = footage.clip("juggle_720p"), footage.folder / "out.mp4", "-t", "watercolor", "--end", 0.3
    for mode in ("--fast",), *(("--medium", medium) for medium in MEDIA[1:]):
        run(footage.folder, *job, *mode)


def painting(name: str, source: Path, frames: int, work: Callable[[], Iterable[object]]) -> None:
    seconds, against = beside_yardstick(source, lambda: timed(lambda: deque(work(), 0)))
    show(name, seconds / frames, against)


def core(footage: Footage) -> None:
    for name in CORE:
        result = video(footage, name, footage.looped(name))
        stages = {stage: seconds / FRAMES * 1000 for stage, seconds in result.report["seconds"].items()}
        print("    ms in each stage, which overlap:", *(f"{stage} {ms:.1f}" for stage, ms in stages.items()))
        faces = (stages["faces"] + stages.get("blend", 0)) / (sum(stages.values()) - stages["total"])
        print(f"    face work, with loading: {faces:.0%} of the stages' time")
        floor = video(footage, "    floor", footage.folder / "out.mp4", "--strength", 0, target="floor.mp4")
        print(f"    painting takes {result.seconds / floor.seconds:.1f} times as long as decoding and encoding alone")


def wide(footage: Footage) -> None:
    video(footage, "hand-held and noisy, 720p", footage.shaky("cups_occlusion_720p"))
    video(footage, "many cuts, 720p", footage.resized("tos_cuts_face_audio", (1280, 720)))
    video(footage, "a large face, 720p", footage.resized("face_man_smile", (1280, 720)))
    video(footage, "360p", footage.resized("cups_occlusion_720p", (640, 360)))
    video(footage, "480p", footage.looped("friday_three_faces_audio"))
    video(footage, "1080p", footage.looped("dog_phone_1080p"))
    video(footage, "4K", footage.resized("cups_occlusion_720p", UHD))
    video(footage, "a cut on every frame, 720p", footage.all_cuts())


def stills(footage: Footage) -> None:
    small, style = footage.photo((640, 480)), Style("oil")
    stylize_image(small, style)
    show("640x480 through the API", timed(lambda: stylize_image(small, style), 9), stylization(small, 5))
    large, path = footage.photo((4000, 3000)), footage.folder / "large.jpg"
    cv2.imwrite(str(path), large[..., ::-1])
    result = run(footage.folder, path, footage.folder / "out.jpg", "-t", "oil")
    show("12 megapixels, whole command", result.seconds, stylization(large), f"{result.megabytes:.0f} MB")
    medium, batch = footage.photo((1600, 1200)), footage.folder / "batch"
    batch.mkdir(exist_ok=True)
    for index in range(40):
        cv2.imwrite(str(batch / f"{index}.jpg"), np.roll(medium, 40 * index, axis=1)[..., ::-1])
    result = run(footage.folder, batch, footage.folder / "painted", "-t", "oil")
    show("a batch of 40, 2 megapixels each", result.per_frame, stylization(medium, 3), f"{result.megabytes:.0f} MB")


def start(footage: Footage) -> None:
    print(f"--help: {timed(lambda: subprocess.check_output([*COMMAND, '--help']), 5):.2f} s")
    job = footage.clip("juggle_720p"), footage.folder / "out.mp4", "-t", "oil", "--end"
    print(f"a whole job of one frame: {run(footage.folder, *job, 0.01).seconds:.1f} s")
    cold, warm = (run(footage.folder, *job, 0.5, NUMBA_CACHE_DIR=footage.folder / "kernels").seconds for _ in range(2))
    print(f"the one-time compile: {cold - warm:.0f} s")


def fast(footage: Footage) -> None:
    options = Options(fast=True, keep_faces=0)
    for name in CORE:
        source, style = footage.looped(name), Style(template(name))
        video(footage, name, source, "--fast")
        frames = [with_half_chroma(from_rgb(rgb, Fraction(i, 30))) for i, rgb in enumerate(footage.repeated(name, 200))]
        deque(paint(frames[:9], style, options), 0)
        painting("    painting alone", source, len(frames), partial(paint, frames, style, options))
    print(f"learning a template: {timed(lambda: Style(template(CORE[0])).analysis(options), 3):.2f} s")
    if shutil.which("xvfb-run"):
        began = time()
        seen = run(footage.folder, "--preview", footage.clip(CORE[1]), "-t", "oil", before=("xvfb-run", "-a")).report
        latency = {name: round(value) for name, value in seen["latency_ms"].items()}
        print(f"preview: {seen['fps']:.1f} fps, {seen['dropped']} dropped, latency {latency} ms,", end=" ")
        print(f"first picture after {seen['first_picture_at'] - began:.1f} s")


def options(footage: Footage) -> None:
    name, mask = "juggle_720p", footage.folder / "mask.png"
    source = footage.looped(name)
    cv2.imwrite(str(mask), cv2.circle(np.zeros((720, 1280), np.uint8), (640, 360), 300, 255, -1))
    for medium in MEDIA[1:]:
        video(footage, name, source, "--medium", medium)
    for chosen in ("--stroke-size", 0.5), ("--stroke-size", 2), ("--preset", "paper"), ("--compare",):
        video(footage, name, source, *chosen)
    video(footage, "--mask", source, "-t", "oil", "--mask", mask)
    for suffix in "gif", "webm":
        video(footage, f"to .{suffix}", footage.looped(name, 120), target=f"out.{suffix}")
    if shared("awkward", hdr := "iphone_hlg_rot90_editlist"):
        video(footage, "HDR, 1080p", footage.looped(hdr, kind="awkward"))
    frames, style = list(footage.repeated(name, 200)), Style("oil")
    stylize_image(frames[0], style)
    painting("the stylize iterator", source, len(frames), partial(stylize, frames, style))


def long(footage: Footage) -> None:
    name = "pan_720p"
    job = footage.looped(name), footage.folder / "out.mp4", "-t", template(name)
    short = run(footage.folder, *job)
    # Chunks touch only the encoder and the files. Timed without the painting, their cost is not lost in its noise.
    copy = job[1], footage.folder / "copy.mp4", "-t", "oil", "--strength", 0
    pairs = [(run(footage.folder, *copy), run(footage.folder, *copy, VIDSTYLE_CHUNK_FRAMES=0)) for _ in range(5)]
    extra = median(chunked.seconds - whole.seconds for chunked, whole in pairs)
    print(f"chunks against none, the median of five: {extra:+.2f} s, {extra / short.seconds:+.1%} of the job")
    growth = video(footage, name, footage.looped(name, 10 * FRAMES)).megabytes / short.megabytes - 1
    print(f"memory on ten times the length: {growth:+.1%}")
    with av.open(footage.resized(CORE[1], UHD)) as clip:
        clip.streams.video[0].codec_context.thread_type = "AUTO"
        print(f"decoding 4K alone: {FRAMES / timed(lambda: deque(clip.decode(video=0), 0)):.0f} fps")
    if shutil.which("taskset"):
        job = footage.looped(name, 3 * FRAMES), *job[1:], "--cluster", "local", "--jobs"
        one, two = (run(footage.folder, *job, count, before=("taskset", "-c", f"0-{count - 1}")) for count in (1, 2))
        print(f"one worker on one core: {1 / one.per_frame:.1f} fps; two on two: {one.seconds / two.seconds:.2f}x that")
