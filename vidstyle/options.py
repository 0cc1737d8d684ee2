"""Every setting of a job, under the name it has on the command line."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    strength: float = 1.0
    stroke_size: float = 1.0
    palette: float = 0.0
    preset: Literal["default", "paper"] = "default"
    keep_faces: float = 0.6
    fast: bool = False
    seed: int = 0
