"""SMPTE timecode: the label of a clip's first frame."""

import re
from fractions import Fraction

from av.container import InputContainer
from av.video.stream import VideoStream


def stated_timecode(container: InputContainer, track: VideoStream) -> str | None:
    """QuickTime has it on a track, and MXF on the file."""
    holders = [track.metadata, container.metadata, *(other.metadata for other in container.streams.data)]
    return next((value for tags in holders for key, value in tags.items() if key.lower() == "timecode"), None)


def moved(timecode: str, elapsed: Fraction, rate: Fraction, new_rate: Fraction) -> str | None:
    """The label of the frame `elapsed` seconds on, counted at `new_rate`."""
    match = re.fullmatch(r"(\d+):(\d+):(\d+)([:;.])(\d+)", timecode)
    base, new_base = round(rate), round(new_rate)
    if match is None or not base or not new_base:
        return None
    hours, minutes, seconds, frames = (int(match[field]) for field in (1, 2, 3, 5))
    dropped = _dropped_each_minute(rate) if match[4] != ":" else 0
    minutes += 60 * hours
    count = (60 * minutes + seconds) * base + frames - dropped * (minutes - minutes // 10) + round(elapsed * rate)
    if dropped:  # every minute but each tenth skips its first labels
        tens, rest = divmod(count, 600 * base - 9 * dropped)
        count += dropped * (9 * tens + max(0, rest - dropped) // (60 * base - dropped))
    seconds, frames = divmod(count, base)
    mark = ";" if dropped and _dropped_each_minute(new_rate) else ":"
    clock = f"{seconds // 3600 % 24:02d}:{seconds // 60 % 60:02d}:{seconds % 60:02d}"
    return f"{clock}{mark}{frames * new_base // base:02d}"


def _dropped_each_minute(rate: Fraction) -> int:
    return round(rate) // 15 if round(rate) % 30 == 0 else 0
