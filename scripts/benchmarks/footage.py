"""What the benchmarks paint: reference media where it lies beside the checkout, generated footage otherwise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import cv2  # isort: skip
import av
import numpy as np
from make_samples import footage
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

SHARED = Path(__file__).resolve().parents[3] / "shared"
FRAMES = 600
PAIRINGS = {
    "juggle_720p": "oil_vangogh_wheat_field",
    "cups_occlusion_720p": "watercolor_homer_autumn",
    "pan_720p": "oil_vangogh_starry_night",
}


def shared(kind: str, name: str) -> Path | None:
    return next((SHARED / "media" / kind).glob(f"{name}.*"), None)


def template(clip: str) -> str:
    return str(shared("templates", PAIRINGS.get(clip, "-")) or "oil")


def pictures(path: Path) -> Iterator[Picture]:
    with av.open(path) as container:
        yield from (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))


@dataclass(frozen=True)
class Footage:
    folder: Path

    def clip(self, name: str, kind: str = "clips") -> Path:
        return shared(kind, name) or self.written("generated", footage(1280, 720, 200))

    def looped(self, name: str, frames: int = FRAMES, kind: str = "clips") -> Path:
        """The clip's own packets, over and over."""
        clip, path = self.clip(name, kind), self.folder / f"{name}-{frames}.mov"
        if not path.exists():
            with av.open(clip) as source, av.open(path, "w") as target:
                packets = [packet for packet in source.demux(video=0) if packet.size]
                track = target.add_stream_from_template(source.streams.video[0])
                span = packets[-1].dts - packets[0].dts + packets[-1].duration
                for index in range(frames):
                    lap, old = index // len(packets), packets[index % len(packets)]
                    new = av.Packet(bytes(old))
                    new.pts, new.dts, new.duration = old.pts + lap * span, old.dts + lap * span, old.duration
                    new.stream, new.time_base, new.is_keyframe = track, old.time_base, old.is_keyframe
                    target.mux(new)
        return path

    def resized(self, name: str, size: tuple[int, int], frames: int = FRAMES) -> Path:
        return self.written(
            f"{name}-{size[1]}p-{frames}", (cv2.resize(rgb, size) for rgb in self.repeated(name, frames))
        )

    def repeated(self, name: str, frames: int = FRAMES) -> Iterator[Picture]:
        return islice((rgb for _ in count() for rgb in pictures(self.clip(name))), frames)

    def shaky(self, name: str) -> Path:
        """As if hand-held, in poor light."""
        rng = np.random.default_rng(0)
        noise = rng.normal(0, 6, (7, 720, 1280, 1)).astype(np.float32)

        def shaken(index: int, rgb: Picture) -> Picture:
            turn = cv2.getRotationMatrix2D((640, 360), np.sin(index / 9), 1.1)
            turn[:, 2] += 20 * np.sin(index / 7), 12 * np.sin(index / 4)
            return np.clip(cv2.warpAffine(rgb, turn, (1280, 720)) + noise[index % 7], 0, 255).astype(np.uint8)

        return self.written(f"{name}-shaky", map(shaken, count(), self.repeated(name)))

    def all_cuts(self) -> Path:
        one, other = (next(pictures(self.clip(name))) for name in ("juggle_720p", "pan_720p"))
        views = one, 255 - other[::-1], one[::-1, ::-1], other
        return self.written("cuts", (views[index % 4] for index in range(FRAMES)))

    def photo(self, size: tuple[int, int]) -> Picture:
        path = shared("stills", "dogs_park_12mp")
        rgb = cv2.imread(str(path))[..., ::-1] if path else next(footage(1280, 720, 1))
        return cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)

    def written(self, name: str, frames: Iterable[Picture]) -> Path:
        path = self.folder / f"{name}.mp4"
        if not path.exists():
            with av.open(path, "w") as target:
                track = target.add_stream("libx264", 30, {"preset": "superfast", "crf": "20"})
                for index, rgb in enumerate(frames):
                    if index == 0:
                        track.codec_context.height, track.codec_context.width = rgb.shape[:2]
                        track.codec_context.thread_type = "AUTO"
                    target.mux(track.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24")))
                target.mux(track.encode())
        return path
