"""What a job did, for `--report` and for callers."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError


@dataclass(frozen=True, slots=True)
class Painted:
    """The result for one frame."""

    frame: Frame  # as it is shown: masked, and beside its source if comparing
    cut: bool
    reused: float  # share of the picture
    seconds: dict[str, float]  # per stage


@dataclass(slots=True)
class Report:
    frames: int = 0
    medium: str | None = None  # that the template was painted as
    reused: float = 0.0  # share of the picture, averaged over the frames
    cuts: int = 0
    cut_times: list[float] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # per stage; a video's stages overlap
    damage: str | None = None  # what was lost of the input
    notices: list[str] = field(default_factory=list)

    def counting(self, results: Iterable[Painted]) -> Iterator[Painted]:
        """Pass each result on, once it is in the sums."""
        for painted in results:
            if painted.cut:
                self.cuts += 1
                self.cut_times.append(round(float(painted.frame.time), 3))
            self.frames += 1
            self.reused += (painted.reused - self.reused) / self.frames
            self.spend_all(painted.seconds)
            yield painted

    def spend_all(self, stages: dict[str, float]) -> None:
        for stage, seconds in stages.items():
            self.spend(stage, seconds)

    def spend(self, stage: str, seconds: float) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0.0) + seconds

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"


@dataclass(slots=True)
class BatchReport(Report):
    """`frames` counts the stills, and the frames of the videos. Names are relative to the input folder."""

    painted: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # already there
    failed: dict[str, str] = field(default_factory=dict)  # each with its reason

    def add(self, part: Report) -> None:
        self.frames += part.frames
        self.reused += (part.reused - self.reused) * part.frames / max(1, self.frames)
        self.cuts += part.cuts
        self.spend_all({stage: seconds for stage, seconds in part.seconds.items() if stage != "total"})

    def fail(self, name: Path, reason: str) -> None:
        self.failed[name.as_posix()] = reason
        logging.getLogger("vidstyle").error(reason)


@dataclass(slots=True)
class PreviewReport(Report):
    """`frames` counts the frames shown."""

    dropped: int = 0  # captured, but overtaken by a newer frame
    fps: float = 0.0  # shown, from the first picture on
    latency_ms: dict[str, float] = field(default_factory=dict)  # from capture to screen: median, p95 and max
    first_picture: float | None = None  # seconds after the call
    first_picture_at: float | None = None  # the same moment in Unix time, to compare with a process's start
    snapshots: list[str] = field(default_factory=list)
    command: str = ""  # renders the last settings in full


class Incomplete(VidstyleError):
    """A job did what it could, and that was not all."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report
