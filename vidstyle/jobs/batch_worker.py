"""All that a worker needs to paint the pictures of a batch, whether or not it shares this process or its disk."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vidstyle.jobs.mask import open_mask
from vidstyle.jobs.report import Report
from vidstyle.jobs.still import paint_packed
from vidstyle.jobs.style import Style, unpickled
from vidstyle.media.names import files_named
from vidstyle.media.stills import Packed
from vidstyle.options import Options


class BatchWorker:
    """Threads share its style. It is pickled without the analysis, which each process then makes once."""

    def __init__(self, style: Style, options: Options) -> None:
        self._style: Style | None = style
        self._pictures = style.pickled()
        self._options = replace(options, mask=None, pair=None, report=None)
        self._mask: tuple[str, bytes] | None = None
        if options.mask is not None:
            with open_mask(options):  # refuses a bad mask once, rather than for every picture
                first = files_named(Path(options.mask))[0]
                self._mask = f"mask{first.suffix}", first.read_bytes()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_style": None}

    def paint(self, picture: Packed) -> tuple[bytes, dict[str, float]]:
        """The painting, in the picture's own format, and the time per stage."""
        report, options = Report(), self._options
        style = self._style or unpickled(self._pictures)
        with TemporaryDirectory(prefix="vidstyle-") as folder:
            if self._mask is not None:
                name, data = self._mask
                Path(folder, name).write_bytes(data)
                options = replace(options, mask=Path(folder, name))
            return paint_packed(picture, picture.path, style, options, report), report.seconds
