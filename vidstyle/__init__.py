"""Repaint a video in the style of any one painting."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vidstyle.errors import Cancelled, VidstyleError
from vidstyle.options import Options, Progress

if TYPE_CHECKING:
    from vidstyle.api import Incomplete, Report, Style, preview, stylize, stylize_folder, stylize_image, stylize_video

__version__ = "0.2.0"
__all__ = [
    "Cancelled",
    "Incomplete",
    "Options",
    "Progress",
    "Report",
    "Style",
    "VidstyleError",
    "preview",
    "stylize",
    "stylize_folder",
    "stylize_image",
    "stylize_video",
]


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that `--help` does not wait for numpy, OpenCV and numba."""
    if name not in __all__:
        raise AttributeError(f"module 'vidstyle' has no attribute {name!r}")
    import_module("vidstyle.media")  # first, for its message about missing system libraries
    return getattr(import_module("vidstyle.api"), name)
