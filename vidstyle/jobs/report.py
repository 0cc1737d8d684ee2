"""What a job did, for `--report` and for callers."""

import json
from dataclasses import asdict, dataclass, field

from vidstyle.temporal.step import State


@dataclass(slots=True)
class Report:
    frames: int = 0
    reused: float = 0.0  # share of patches, averaged over the frames
    cuts: int = 0
    cut_times: list[float] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # per stage; decode and encode overlap the others
    damage: str | None = None  # what was lost of the input

    def add(self, state: State) -> None:
        if state.cut and self.frames:
            self.cuts += 1
            self.cut_times.append(round(float(state.painted.time), 3))
        self.frames += 1
        self.reused += (float(state.reused) - self.reused) / self.frames
        for stage, seconds in state.seconds.items():
            self.spend(stage, seconds)

    def spend(self, stage: str, seconds: float) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0.0) + seconds

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"
