"""The largest pictures that are accepted."""

from vidstyle.errors import VidstyleError

VIDEO_PIXELS = 8192 * 4320
STILL_PIXELS = 120_000_000
VIDEO_LIMIT = "the limit for video is 8K (8192x4320)"
STILL_LIMIT = "the limit for a still is 120 megapixels"


def check_video_size(name: object, width: int, height: int) -> None:
    if width * height > VIDEO_PIXELS:
        raise VidstyleError(f"{name} is too large at {width}x{height}: {VIDEO_LIMIT}")


def check_still_size(name: object, width: int, height: int) -> None:
    if width * height > STILL_PIXELS:
        raise VidstyleError(f"{name} is too large at {width}x{height}: {STILL_LIMIT}")
