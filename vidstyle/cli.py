"""The command line: options in, one call, messages out."""

import argparse
import logging
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import vidstyle
from vidstyle.errors import VidstyleError, spelled_as_flags
from vidstyle.jobs import memory, process
from vidstyle.options import MEDIA, PRESETS, TEMPLATES, Options

EXAMPLES = """examples:
  vidstyle in.mp4 out.mp4 --template watercolor.png
  vidstyle photo.jpg painted.png --template oil
  vidstyle frames/%04d.png out.mp4 --template pastel
  vidstyle in.mp4 stills/%04d.png --template oil --fps 1
  vidstyle photos/ painted/ --template oil
  ffmpeg -i in.mp4 -f yuv4mpegpipe - | vidstyle - - -t oil | ffmpeg -i - out.mp4
  vidstyle --preview --template paintings/"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _say(f"{message} (see vidstyle --help)")
        self.exit(2)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from vidstyle.jobs.progress import Bar

        with Bar.external_write_mode(sys.stderr):
            _say(record.getMessage())


def _amount(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text  # "auto", or something for Options to refuse


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="vidstyle",
        usage="vidstyle INPUT OUTPUT --template FILE|NAME [options]\n"
        "       vidstyle --preview [INPUT] [OUTPUT] --template FILE|NAME|FOLDER [options]",
        description=vidstyle.__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,  # the defaults are those of Options
    )
    usual = Options()
    add = parser.add_argument
    add("source", nargs="?", default=None, metavar="INPUT", help="a video, a picture, numbered frames, a folder, or -")
    add(
        "target", nargs="?", default=None, metavar="OUTPUT", help="the same; a video is .mp4, .mov, .mkv, .webm or .gif"
    )
    add("-t", "--template", required=True, metavar="FILE|NAME", help=f"a painting, or one of {', '.join(TEMPLATES)}")
    add("--preview", action="store_true", help="show the camera, or INPUT, in a window; OUTPUT records it")
    add("--version", action="version", version=f"vidstyle {vidstyle.__version__}")

    add = parser.add_argument_group("the look").add_argument
    add("--strength", type=float, metavar="0..1", help=f"how much paint (default {usual.strength:g})")
    add("--stroke-size", type=float, metavar="N", help=f"larger or smaller strokes (default {usual.stroke_size:g})")
    add("--palette", type=_amount, metavar="auto|0..1", help="take the painting's colours; 0 keeps the source's")
    add("--medium", metavar="NAME", help=f"{', '.join(MEDIA)}; auto, the default, is measured from the painting")
    add("--keep-faces", type=float, metavar="0..1", help=f"keep faces clear; 0 is off (default {usual.keep_faces:g})")
    add("--mask", metavar="FILE", help="a picture, frames or video: white, or a cut-out's shape, is painted")
    add("--preset", choices=PRESETS, help="'paper' means the published method, not a kind of paper")
    add("--fast", action="store_true", help="a quick approximation, by vector quantisation")
    add("--pair", metavar="PHOTO", help="the template's unpainted twin, for --fast")
    add("--seed", type=int, metavar="N", help=f"another seed gives other strokes (default {usual.seed})")

    add = parser.add_argument_group("the output").add_argument
    add("--start", metavar="TIME", help="begin here: seconds, or 1:23.5")
    add("--end", metavar="TIME", help="stop here")
    add("--size", metavar="WxH", help="scale to fit before painting: 1280x720, 1280x, x720 or 720p")
    add("--fps", metavar="RATE", help="frames per second (default: the input's; 24 for numbered frames)")
    add("--codec", metavar="NAME", help="h264, hevc, av1, vp9, prores or ffv1 (lossless); default by extension")
    add("--crf", type=int, metavar="N", help="quality: lower is better and larger (default 20 for h264)")
    add("--overwrite", action="store_true", help="replace an existing output, or another job's saved work")

    add = parser.add_argument_group("the work").add_argument
    add("-j", "--jobs", type=int, metavar="N", help="how many workers (default: one for each core)")
    add("--cluster", metavar="local|ADDRESS", help="run on Dask: processes here, or a scheduler's address")

    add = parser.add_argument_group("looking inside").add_argument
    add("--compare", action="store_true", help="put source and result side by side")
    add("--explain", metavar="DIR", help="save the stages of the method as pictures")
    add("--report", metavar="FILE", help="save frames, reuse, cuts and time per stage as JSON")
    add("-q", "--quiet", action="store_true", help="print nothing but errors")
    return parser


def parse(arguments: Sequence[str]) -> dict[str, Any]:
    """Names and options may come in any order, and whatever follows `--` is a name."""
    parser = build_parser()
    split = arguments.index("--") if "--" in arguments else len(arguments)  # intermixed parsing would lose it
    settings = vars(parser.parse_intermixed_args(arguments[:split]))
    names = [name for name in (settings["source"], settings["target"], *arguments[split + 1 :]) if name is not None]
    if len(names) > 2 or (len(names) < 2 and "preview" not in settings):
        parser.error("name one INPUT and one OUTPUT; only --preview can do without")
    settings["source"], settings["target"], *_ = *names, None, None
    return settings


def main(arguments: Sequence[str] | None = None) -> int:
    settings = parse(sys.argv[1:] if arguments is None else arguments)
    source, target, template = (settings.pop(name) for name in ("source", "target", "template"))
    live = settings.pop("preview", False)
    log = logging.getLogger("vidstyle")
    log.handlers, log.propagate = [_Notices(logging.ERROR if "quiet" in settings else logging.NOTSET)], False
    process.tune_threads(live)
    memory.tune_allocator()
    process.keep_stderr()
    process.tune_libraries()
    try:
        with process.interruptible(), spelled_as_flags():
            options = Options(**settings)
            with process.lean_imports():
                preview, stylize_video = vidstyle.preview, vidstyle.stylize_video
            if live:
                preview(template, source, target, options)
            else:
                stylize_video(source, target, template, options)
    except (VidstyleError, OSError) as error:
        _say(str(error))
        return 1
    except MemoryError:
        _say("out of memory; a smaller --size needs less")
        return 1
    except KeyboardInterrupt:
        _say("interrupted")
        process.leave(130)
    return 0


def _say(message: str) -> None:
    print("vidstyle:", *message.splitlines(), file=sys.stderr)
