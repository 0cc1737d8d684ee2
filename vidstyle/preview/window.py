"""A window that shows pictures above a caption, and reports keys."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vidstyle.core.colour import Pixels, to_rgb
from vidstyle.core.frame import Frame
from vidstyle.core.planes import on_black
from vidstyle.core.resample import resize_fine
from vidstyle.errors import VidstyleError, setting
from vidstyle.options import fitted

TITLE = "vidstyle"
QT_PLATFORM = "QT_QPA_PLATFORM"
MIN_WIDTH = 720  # for the caption to be legible
LARGEST = 1600, 900
CLOSED = "\x1b"  # closing the window counts as pressing Escape


class Window:
    """OpenCV's windows work on the main thread only."""

    def __init__(self) -> None:
        self._canvas = np.zeros((0, 0, 3), np.uint8)

    def show(self, frame: Frame, caption: tuple[str, ...]) -> None:
        """The picture reaches the screen in the next call of `key`."""
        height, width = frame.y.shape
        width, height = fitted(width, height, (min(max(width, MIN_WIDTH), LARGEST[0]), LARGEST[1]))
        strip = _lettered(caption, max(width, MIN_WIDTH))
        shape = height + strip.shape[0], strip.shape[1], 3
        if self._canvas.shape != shape:
            self._canvas = np.zeros(shape, np.uint8)
            cv2.resizeWindow(TITLE, shape[1], shape[0])
        left = (shape[1] - width) // 2
        rgb = resize_fine(to_rgb(on_black(frame)), (height, width))
        cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR, dst=self._canvas[:height, left : left + width])
        self._canvas[height:] = strip
        cv2.imshow(TITLE, self._canvas)

    def key(self) -> str:
        """Let the window draw itself, and return the character typed, if any."""
        code = cv2.pollKey()
        try:
            # On macOS it has no close button, and is not visible while minimised.
            if sys.platform != "darwin" and cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) < 1:
                return CLOSED
        except cv2.error:  # Qt forgets a closed window altogether
            return CLOSED
        return chr(code & 0xFF).lower() if code > 0 else ""


@contextmanager
def open_window() -> Iterator[Window]:
    with ExitStack() as stack:
        if sys.platform == "linux":
            stack.enter_context(_x_display())
        try:
            cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_KEEPRATIO | cv2.WINDOW_GUI_NORMAL)
        except cv2.error as error:
            raise VidstyleError("this OpenCV cannot open a window; the preview needs opencv-contrib-python") from error
        try:
            yield Window()
        finally:
            with suppress(cv2.error):  # the user has closed it
                cv2.destroyWindow(TITLE)
                cv2.pollKey()


@contextmanager
def _x_display() -> Iterator[None]:
    """Connect as OpenCV's Qt is about to, since Qt aborts the process when it cannot."""
    try:
        xcb = ctypes.CDLL(str(Path(cv2.__file__).parent / "qt/plugins/platforms/libqxcb.so"))
    except OSError as error:
        raise VidstyleError(
            f"OpenCV's windows cannot be loaded ({error}); on Debian or Ubuntu: sudo apt install libsm6 libxext6"
        ) from error
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    platform = os.environ.pop(QT_PLATFORM, None)
    try:
        if xcb.xcb_connection_has_error(connection):
            display = os.environ.get("DISPLAY")
            reason = f"{display} cannot be reached" if display else "DISPLAY is not set"
            raise VidstyleError(
                f"the preview needs a display, and {reason}; {setting('fast')} paints a file without one"
            )
        os.environ[QT_PLATFORM] = "xcb"  # the only one in the wheel, whatever a Wayland desktop asks for
        yield  # still connected: a server resets when its last client leaves
    finally:
        xcb.xcb_disconnect(connection)
        os.environ.pop(QT_PLATFORM, None)
        os.environ.update({} if platform is None else {QT_PLATFORM: platform})


@lru_cache(maxsize=1)
def _lettered(lines: tuple[str, ...], width: int) -> Pixels:
    size = min(width // 52, 18)
    strip = Image.new("RGB", (width, size * (3 * len(lines) + 1) // 2), (24, 24, 24))
    for row, line in enumerate(lines):
        place, grey = (size, size * (3 * row + 1) // 2), 170 if row else 255
        ImageDraw.Draw(strip).text(place, line, (grey, grey, grey), ImageFont.load_default(size))
    return np.asarray(strip)
