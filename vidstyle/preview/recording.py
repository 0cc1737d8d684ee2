"""The preview's recording, which is playable at every moment, so that no way of ending can spoil it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError
from vidstyle.media.names import STREAM, is_picture
from vidstyle.media.read.clip import Shape
from vidstyle.media.write.formats import container_for
from vidstyle.media.write.staging import Stage, check_target, recovered_name
from vidstyle.media.write.writer import VideoWriter
from vidstyle.options import Options

# A quarter of a second to a fragment or cluster. An MP4 file that is closed properly becomes an ordinary one.
_FRAGMENTS = {"movflags": "+hybrid_fragmented", "frag_duration": "250000"}
_CLUSTERS = {"cluster_time_limit": "250"}
_AS_IT_GOES = {"mp4": _FRAGMENTS, "mov": _FRAGMENTS, "matroska": _CLUSTERS, "webm": _CLUSTERS, "gif": {}}


class Recording:
    """Written in the open from the first frame on: under its own name, or beside the file that it is to replace.

    Frames keep their times, counted from the first.
    """

    def __init__(self, target: Path, options: Options, inputs: Sequence[Path]) -> None:
        container = None if is_picture(target) or target == STREAM else container_for(target, options)
        if container is None:
            raise VidstyleError(f"the preview records a video, not {target}; its key S saves a picture")
        check_target(target, inputs, options.overwrite)
        self._container = replace(container, options=_AS_IT_GOES[container.muxer] | {"flush_packets": "1"})
        self._target, self._options, self._inputs = target, replace(options, fast=True), inputs
        self._path = target
        self._writer: VideoWriter | None = None
        self._origin = self._end = Fraction(0)

    def write(self, frame: Frame, source: Shape) -> None:
        if self._writer is None:
            self._writer = self._open(replace(source, width=frame.y.shape[1], regular=False))
            self._origin = frame.time
        self._writer.write(replace(frame, time=frame.time - self._origin))
        self._end = frame.time - self._origin + 1 / source.rate

    def close(self) -> None:
        if self._writer is not None:
            try:
                self._writer.finish(self._end)
            finally:
                self._writer.close()
            if self._path != self._target and self._end:
                Stage(self._path, self._target, numbered=False).publish(overwrite=True)

    def _open(self, shape: Shape) -> VideoWriter:
        check_target(self._target, self._inputs, self._options.overwrite)
        self._path = recovered_name(self._target) if self._target.exists() else self._target
        try:
            return VideoWriter(self._path, self._container, shape, None, self._options)
        except BaseException:
            self._path.unlink(missing_ok=True)
            raise
