"""Make the files in samples/ from photographs that ship with scikit-image, and the watercolor template."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from make_templates import paint_template
from numpy.typing import NDArray
from PIL import Image
from skimage import data

SAMPLES = Path(__file__).resolve().parent.parent / "samples"
SAMPLE_RATE = 44_100
BT709, LIMITED_RANGE = 1, 1  # FFmpeg's codes
BALL_RADIUS = 38  # in the photograph's pixels
BALL_STRIPES = np.array([(30, 110, 170), (245, 238, 220), (60, 150, 110), (245, 238, 220)], np.float32)


def footage(width: int, height: int, frames: int, fps: int = 24) -> Iterator[NDArray[np.uint8]]:
    """RGB frames of a camera drifting over a cup of coffee while a ball rolls by. Both sway, so any length works."""
    photo = data.coffee()
    photo_size, frame_size = np.array(photo.shape[1::-1]), np.array([width, height])
    for index in range(frames):
        seconds = index / fps
        zoom = (frame_size / photo_size).max() * (1.11 + 0.05 * np.cos(0.7 * seconds))
        slack = photo_size - frame_size / zoom
        corner = slack * (0.5 + np.array([0.48, 0.4]) * np.cos(np.array([0.45, 0.7]) * seconds + (-0.9, np.pi)))
        camera = np.column_stack([zoom * np.eye(2), -zoom * corner])
        frame = cv2.warpAffine(photo, camera, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)

        travel = -150 * np.cos(0.75 * seconds)
        ball = np.array([526 - travel**2 / 560, 205 + travel])  # around the saucer
        _draw_ball(frame, zoom * (ball - corner), zoom * BALL_RADIUS, roll=travel / BALL_RADIUS)
        yield frame


def write_clip(target: Path, width: int, height: int, frames: int, fps: int = 24) -> None:
    """Write `footage` as H.264 with an AAC tune. The width and height must be even."""
    with av.open(str(target), "w", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", rate=fps, options={"crf": "21"})
        audio = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        codec = video.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = LIMITED_RANGE
        for index, rgb in enumerate(footage(width, height, frames, fps)):
            # Left to the encoder, the conversion would be BT.601 whatever the tags say.
            picture = av.VideoFrame.from_ndarray(rgb, format="rgb24").reformat(
                format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
            )
            picture.pts = index
            container.mux(video.encode(picture))

            samples = np.arange(index * SAMPLE_RATE // fps, (index + 1) * SAMPLE_RATE // fps)
            sound = av.AudioFrame.from_ndarray(_tune(samples / SAMPLE_RATE)[None], format="fltp", layout="mono")
            sound.sample_rate, sound.pts = SAMPLE_RATE, int(samples[0])
            container.mux(audio.encode(sound))
        container.mux(video.encode())
        container.mux(audio.encode())


def _draw_ball(frame: NDArray[np.uint8], centre: NDArray[np.float64], radius: float, roll: float) -> None:
    """A striped ball and its shadow, lit like the photograph from the upper right."""
    left, top = np.maximum(centre - 2 * radius, 0).astype(int)
    right, bottom = np.maximum(centre + 2 * radius, 0).astype(int)
    table = frame[top:bottom, left:right]
    if not table.size:  # a narrow frame crops the ball away
        return
    rows, cols = np.indices(table.shape[:2])
    x, y = (cols + left - centre[0]) / radius, (rows + top - centre[1]) / radius
    z = np.sqrt(np.maximum(1 - x**2 - y**2, 0))

    rolled_y = y * np.cos(roll) - z * np.sin(roll)
    rolled_z = y * np.sin(roll) + z * np.cos(roll)
    longitude = np.arctan2(rolled_y, 0.8 * rolled_z + 0.6 * x)
    stripes = cv2.GaussianBlur(BALL_STRIPES[np.floor(longitude * 4 / np.pi).astype(int) % 4], (0, 0), 0.6)
    facing = np.clip(0.4 * x - 0.5 * y + 0.768 * z, 0, 1)[..., None]
    ball = stripes * ((0.4, 0.3, 0.25) + 0.68 * facing) + 110 * facing**70

    shadow = 1 - 0.7 * np.clip((1.3 - np.hypot(x + 0.25, y - 0.4)) / 0.6, 0, 1)[..., None]
    cover = np.clip((1 - np.hypot(x, y)) * radius, 0, 1)[..., None]
    table[:] = np.clip(cover * ball + (1 - cover) * shadow * table, 0, 255)


def _tune(seconds: NDArray[np.float64]) -> NDArray[np.float32]:
    """A plucked arpeggio, two notes a second."""
    note, age = np.divmod(seconds, 0.5)
    phase = 2 * np.pi * age * np.array([262, 330, 392, 523, 440, 392, 330, 294])[note.astype(int) % 8]
    loudness = 0.2 * np.exp(-6 * age) * np.clip(200 * np.minimum(age, 0.5 - age), 0, 1)
    return (loudness * (np.sin(phase) + 0.3 * np.sin(2 * phase))).astype(np.float32)


def main() -> None:
    SAMPLES.mkdir(exist_ok=True)
    write_clip(SAMPLES / "clip.mp4", 640, 360, frames=96)
    Image.fromarray(data.astronaut()).save(SAMPLES / "still.jpg", quality=93)
    paint_template("watercolor").save(SAMPLES / "watercolor.png", optimize=True)
    print(f"The samples are in {SAMPLES}")


if __name__ == "__main__":
    main()
