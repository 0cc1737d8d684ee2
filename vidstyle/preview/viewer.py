"""`--preview`: a camera or a file, painted live in a window."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import cache
from pathlib import Path
from time import sleep

from vidstyle.core.colour import to_rgb
from vidstyle.core.frame import Frame
from vidstyle.errors import VidstyleError, notice
from vidstyle.jobs.mask import Mask, open_mask
from vidstyle.jobs.paint import announce_compiling, paint
from vidstyle.jobs.pipeline import Pipeline
from vidstyle.jobs.progress import check_cancelled, tracking
from vidstyle.jobs.report import Painted, PreviewReport
from vidstyle.jobs.style import Style, TemplateLike
from vidstyle.media.names import Numbered
from vidstyle.media.read.camera import Source, camera_named
from vidstyle.media.read.clip import Request
from vidstyle.media.stills import write_picture
from vidstyle.media.write.staging import remove_abandoned, staged
from vidstyle.options import Options
from vidstyle.people.detect import detector
from vidstyle.preview.controls import Controls
from vidstyle.preview.feed import Feed
from vidstyle.preview.recording import Recording
from vidstyle.preview.statistics import Statistics
from vidstyle.preview.window import CLOSED, Window, open_window

KEYS = "T next template     - + strokes     P palette     O original     S snapshot     Q quit"
SNAPSHOTS = Numbered(Path(), "snapshot-", 3, ".png")
PATIENCE = 0.01  # seconds to wait for a frame before looking at the keys again


def run_preview(
    source: Source, target: Path | None, template: TemplateLike, options: Options, inputs: Sequence[Path]
) -> PreviewReport:
    options.refuse(("cluster", "jobs", "explain"), "does not apply to the preview")
    if camera := camera_named(source):
        options.refuse(["start"], "does not apply to a camera")
    if target is None:
        options.refuse(("codec", "crf"), "is for a recording, and there is no OUTPUT")
    start, end = options.span
    request = Request(start=start, end=end, size=options.size, rate=options.rate)
    report = PreviewReport()
    with suppress(KeyboardInterrupt), ExitStack() as stack:  # Ctrl-C is one more way of leaving
        statistics = stack.enter_context(closing(Statistics(report)))
        recording = None if target is None else stack.enter_context(closing(Recording(target, options, inputs)))
        # The source opens, the template is analysed and the face model loads, all at once.
        background = stack.enter_context(ThreadPoolExecutor(2, "preview"))
        window = stack.enter_context(open_window())
        feed = stack.enter_context(closing(Feed(camera or Path(str(source)), request)))
        controls = Controls(template, options, background)
        announce_compiling(options)
        # Numbered frames take the source's times, which are known once it is open.
        mask = cache(lambda: stack.enter_context(open_mask(options, None if camera else feed.clip)))
        viewer = Viewer(window, controls, mask, background, report)
        stack.callback(_print_command, controls, None if camera else Path(str(source)), report)
        advance = stack.enter_context(tracking(replace(options, quiet=True), None))
        with Pipeline(report, 1, joining=False) as pipeline:  # so that Ctrl-C never lands in the middle of a write
            shown = viewer.run(feed, statistics, advance)
            pipeline.behind(
                lambda frame: recording.write(frame, feed.clip.shape) if recording else None, shown, "encode"
            )
        report.damage = report.damage or feed.damage
    return report


class Viewer:
    """Paints the newest frame, shows it, and acts on the keys."""

    def __init__(
        self,
        window: Window,
        controls: Controls,
        mask: Callable[[], Mask | None],
        background: Executor,
        report: PreviewReport,
    ) -> None:
        self._window, self._controls, self._mask, self._report = window, controls, mask, report
        self._faces = (
            background.submit(copy_context().run, detector)
            if controls.options.keep_faces and controls.options.strength
            else None
        )
        self._unpainted: list[Frame] = []
        self._results: Iterator[Painted] = iter(())
        self._painted_with: tuple[Style, Options] | None = None
        self._shown: Frame | None = None
        self._original = self._leaving = False
        self._notice = ""

    def run(self, feed: Feed, statistics: Statistics, advance: Callable[[int], None]) -> Iterator[Frame]:
        """Yield each frame once it is on the screen."""
        while not (self._leaving or feed.ended):
            check_cancelled(self._controls.options)
            self._controls.update()
            if (style := self._controls.style) is None:
                self._act_on(self._window.key())
                sleep(PATIENCE)
                continue
            try:
                capture = feed.newest(PATIENCE)
            except VidstyleError as error:
                if self._shown is None:
                    raise
                self._report.damage = str(error)  # the recording and the report are still completed
                return
            if capture is None:
                self._act_on(self._window.key())
                continue
            self._shown = self._painted(capture.frame, style)
            view = "original" if self._original else "painted"
            status = f"{statistics.rate:.0f} fps     {self._controls.describe()}     {view}     {self._notice}"
            self._window.show(self._shown, (status, KEYS))
            key = self._window.key()
            statistics.shown(capture)
            yield self._shown
            advance(1)
            self._act_on(key)

    def _painted(self, frame: Frame, style: Style) -> Frame:
        options = self._controls.options
        if self._faces is not None and not self._faces.done():  # the first picture does not wait for the model
            options = replace(options, keep_faces=0)
        if self._original:
            options = replace(options, strength=0)
        if self._painted_with != (style, options):
            self._painted_with = style, options
            self._results = self._report.counting(paint(iter(self._unpainted.pop, None), style, options, self._mask()))
        self._unpainted.append(frame)
        return next(self._results).frame

    def _act_on(self, key: str) -> None:
        if key:
            self._notice = ""
        if key in ("q", CLOSED):
            self._leaving = True
        elif key == "t":
            self._controls.next_template()
        elif key in ("+", "=", "-"):
            self._controls.change_strokes(larger=key != "-")
        elif key == "p":
            self._controls.next_palette()
        elif key == "o":
            self._original = not self._original
        elif key == "s" and self._shown is not None:
            self._save_snapshot(self._shown)

    def _save_snapshot(self, frame: Frame) -> None:
        remove_abandoned(SNAPSHOTS.folder)
        try:
            with staged(SNAPSHOTS.path(max(SNAPSHOTS.existing(), default=0) + 1)) as stage:
                write_picture(stage.path, to_rgb(frame))
                self._report.snapshots.append(str(stage.publish_aside()))
            self._notice = f"saved {self._report.snapshots[-1]}"
        except VidstyleError as error:
            self._notice = str(error)
        notice(self._notice)


def _print_command(controls: Controls, source: Path | None, report: PreviewReport) -> None:
    if report.frames:
        report.command = controls.command(source)
        report.medium = controls.style.medium_used(controls.options) if controls.style else None
        if not controls.options.quiet:
            print(report.command, flush=True)
