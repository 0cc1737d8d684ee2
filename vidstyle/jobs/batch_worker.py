"""All that a worker needs to paint the pictures of a batch, whether or not it shares this process or its disk."""

from dataclasses import replace
from typing import Any

from vidstyle.errors import collecting
from vidstyle.jobs.mask import still_mask
from vidstyle.jobs.report import Report
from vidstyle.jobs.still import paint_packed
from vidstyle.jobs.style import Style, unpickled
from vidstyle.media.stills import Packed
from vidstyle.options import Options


class BatchWorker:
    """Threads share its style. It is pickled without the analysis, which each process then makes once."""

    def __init__(self, style: Style, options: Options) -> None:
        self._style: Style | None = style
        self._pictures = style.pickled()
        options = replace(options, start=None, end=None, fps=None)  # they are for the batch's videos
        self._options, self._mask = options.for_worker(), still_mask(options)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_style": None}

    def paint(self, picture: Packed) -> tuple[bytes, Report]:
        """The painting, in the picture's own format."""
        report, style = Report(), self._style or unpickled(self._pictures)
        with collecting(report.notices, silent=True):
            return paint_packed(picture, picture.path, style, self._options, self._mask, report), report
