"""The containers and codecs that can be written, and which go together."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from vidstyle.errors import VidstyleError, setting
from vidstyle.media.names import PICTURE_FORMATS, STREAM, Numbered, is_picture
from vidstyle.media.stills import contents
from vidstyle.options import Options


@dataclass(frozen=True, slots=True, kw_only=True)
class Codec:
    encoder: str
    decoder: str
    layout: str | None = "yuv420p"  # None: whichever holds the frames exactly
    alpha_layout: str | None = None
    even: bool = False  # whether it needs even sides
    min_side: int = 1
    crf: int | None = None
    max_crf: int = 51
    options: dict[str, str] = field(default_factory=dict)
    fast_options: dict[str, str] = field(default_factory=dict)

    def stored_size(self, width: int, height: int) -> tuple[int, int]:
        return (width + width % 2, height + height % 2) if self.even else (width, height)


@dataclass(frozen=True, slots=True, kw_only=True)
class Container:
    muxer: str
    codecs: tuple[str, ...]  # the first is the default; for transparent video, the first that holds alpha
    tick: Fraction = Fraction(1, 120_000)  # exact for 24, 25, 30 and 60 frames a second, and their 1001 twins
    sound: tuple[str, ...] | None = ()  # codecs that are copied; None is any that the muxer takes
    sound_encoder: str | None = None
    subtitles: tuple[str, ...] = ()
    subtitle_encoder: str | None = None
    edit_lists: bool = False
    tags_colour: bool = True
    holds_timecode: bool = False
    of_pictures: bool = False  # an animation, made from stills
    min_ticks: int = 0  # frames that follow another sooner than this are left out
    options: dict[str, str] = field(default_factory=dict)


# On paint these searches take a fifth of the time and gain 0.04 dB, and the look-ahead's buffer only costs memory.
# A finer sub-pixel search takes a third of what is left, for files 6% smaller.
_X264_PARAMS = "me=dia:subme=1:partitions=i8x8,i4x4:weightp=0:b-adapt=0:sync-lookahead=0"
CODECS = {
    "h264": Codec(
        encoder="libx264",
        decoder="h264",
        even=True,
        crf=20,
        options={"preset": "veryfast", "x264-params": _X264_PARAMS},
        fast_options={"preset": "ultrafast", "x264-params": "subme=1:sync-lookahead=0"},
    ),
    "hevc": Codec(
        encoder="libx265",
        decoder="hevc",
        even=True,
        crf=22,
        options={"preset": "superfast", "x265-params": "log-level=none"},
        fast_options={"preset": "ultrafast"},
    ),
    "av1": Codec(
        encoder="libsvtav1",
        decoder="libdav1d",
        min_side=16,  # it corrupts memory on tiny frames
        even=True,
        crf=28,
        max_crf=63,
        options={"preset": "10"},
        fast_options={"preset": "11"},
    ),
    "vp9": Codec(
        encoder="libvpx-vp9",
        decoder="vp9",
        alpha_layout="yuva420p",
        crf=26,
        max_crf=63,
        options={"b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"},
        fast_options={"cpu-used": "8"},
    ),
    "prores": Codec(
        encoder="prores_aw", decoder="prores", layout="yuv422p10le", alpha_layout="yuva444p10le", even=True
    ),
    "ffv1": Codec(encoder="ffv1", decoder="ffv1", layout=None, options={"level": "3"}),
    "raw": Codec(encoder="rawvideo", decoder="rawvideo", layout=None),
    # With a palette in every frame, a chunk can do without its header.
    "gif": Codec(encoder="gif", decoder="gif", layout="pal8", alpha_layout="pal8", options={"global_palette": "0"}),
}
_ALIASES = {codec.encoder: name for name, codec in CODECS.items()} | {
    "x264": "h264",
    "avc": "h264",
    "h265": "hevc",
    "x265": "hevc",
    "prores_ks": "prores",
}

# FFmpeg would put more kinds of sound in MP4 and QuickTime than players can take out again.
_APPLE_SOUND = ("aac", "mp3", "ac3", "eac3", "alac")
_PCM = tuple(f"pcm_{kind}{order}" for kind in ("s16", "s24", "s32", "f32") for order in ("le", "be"))
_MP4 = Container(
    muxer="mp4",
    codecs=("h264", "hevc", "av1", "vp9"),
    sound=(*_APPLE_SOUND, "opus", "flac", "mp2", "dts"),
    sound_encoder="aac",
    subtitles=("mov_text",),
    subtitle_encoder="mov_text",
    edit_lists=True,
    holds_timecode=True,
    options={"movflags": "+faststart"},
)
_MKV = Container(
    muxer="matroska",
    codecs=("h264", "vp9", "hevc", "av1", "prores", "ffv1"),
    sound=None,
    sound_encoder="flac",
    subtitles=("subrip", "ass", "webvtt", "dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle"),
    subtitle_encoder="subrip",
    holds_timecode=True,
)
CONTAINERS = {
    ".mp4": _MP4,
    ".m4v": _MP4,
    ".mov": replace(_MP4, muxer="mov", codecs=("h264", "prores", "hevc"), sound=_APPLE_SOUND + _PCM),
    ".mkv": _MKV,
    ".webm": replace(
        _MKV,
        muxer="webm",
        codecs=("vp9", "av1"),
        sound=("opus", "vorbis"),
        sound_encoder="libopus",
        subtitles=("webvtt",),
        subtitle_encoder="webvtt",
    ),
    # Browsers slow down GIF frames shorter than 2/100 s.
    ".gif": Container(muxer="gif", codecs=("gif",), tick=Fraction(1, 100), tags_colour=False, min_ticks=2),
}
_ANIMATIONS = {
    kind: Container(muxer=muxer, codecs=(), tags_colour=False, of_pictures=True)
    for kind, muxer in (("WEBP", "webp"), ("AVIF", "avif"), ("PNG", "apng"))
}
# With no index to keep and little to interleave, memory stays flat.
_PIPE = Container(
    muxer="nut",
    codecs=("raw", "ffv1"),
    sound=None,
    sound_encoder="flac",
    tags_colour=False,
    options={"write_index": "0", "flush_packets": "1", "max_interleave_delta": "1000000"},
)


def names_video(target: Path) -> bool:
    """Whether an output is a video, numbered frames or a stream, whatever the input."""
    return target == STREAM or target.suffix.lower() in CONTAINERS or Numbered.parse(target) is not None


def is_still_job(source: Path, target: Path) -> bool:
    """Whether a job makes one still, or pages, rather than frames in time."""
    if source == STREAM or source.is_dir() or not is_picture(target):
        return False
    held = None
    if source.is_file() and (is_picture(source) or source.suffix.lower() == ".gif"):
        with suppress(VidstyleError):  # the job will say what is wrong
            held = contents(source)
    if Numbered.parse(target):
        return is_picture(source) and source.is_file() and (held is None or held.count == 1)
    return not (held and held.animated and PICTURE_FORMATS[target.suffix.lower()] in _ANIMATIONS)


def container_for(target: Path, options: Options) -> Container | None:
    """The container that a name asks for, or None for numbered frames. Refuses a codec that does not fit."""
    numbered, animation = Numbered.parse(target), _ANIMATIONS.get(PICTURE_FORMATS.get(target.suffix.lower(), ""))
    if numbered or animation:
        if options.codec is not None or options.crf is not None:
            kind = "numbered frames" if numbered else target.suffix
            raise VidstyleError(f"{setting('codec')} and {setting('crf')} do not apply to {kind}")
        return None if numbered else animation
    if (container := _PIPE if target == STREAM else CONTAINERS.get(target.suffix.lower())) is None:
        instead = "number the frames with %04d" if is_picture(target) else "name a picture"
        raise VidstyleError(f"cannot write {target}: {instead}, or end the name in {', '.join(CONTAINERS)}")
    codec_for(container, options, alpha=False)
    return container


def codec_for(container: Container, options: Options, alpha: bool) -> Codec:
    name = next((name for name in container.codecs if alpha and holds_alpha(container, CODECS[name])), None)
    name = (options.codec or name or container.codecs[0]).lower()
    name = _ALIASES.get(name, name)
    if name not in container.codecs:
        raise VidstyleError(
            f"{setting('codec')} {options.codec} cannot go in {container.muxer}: use {', '.join(container.codecs)}"
        )
    codec = CODECS[name]
    if options.crf is not None and codec.crf is None:
        raise VidstyleError(f"{setting('crf')} does not apply to {name}")
    if options.crf is not None and options.crf > codec.max_crf:
        raise VidstyleError(f"{setting('crf')} must be from 0 to {codec.max_crf} for {name}, not {options.crf}")
    return codec


def holds_alpha(container: Container, codec: Codec) -> bool:
    return container.muxer != "mp4" and (codec.layout is None or codec.alpha_layout is not None)
