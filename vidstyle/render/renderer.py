"""What every renderer takes and gives."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from vidstyle.core.frame import Frame
from vidstyle.core.layout import Layout, Sheet
from vidstyle.strokes.layer import Layer

Memory = TypeVar("Memory")


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """What is to be drawn. A renderer takes from it what its medium needs."""

    frame: Frame
    sheet: Sheet
    layers: tuple[Layer, ...]
    layout: Layout
    strength: float


class Renderer(Protocol[Memory]):
    """It keeps nothing between calls and writes to no argument, so several can draw one frame."""

    def __call__(self, last: Memory | None, subject: Subject) -> tuple[Memory, Frame]: ...
