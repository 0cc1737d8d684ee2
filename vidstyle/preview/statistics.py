"""How well the preview keeps up."""

import time
from array import array
from collections import deque

import numpy as np

from vidstyle.jobs.report import PreviewReport
from vidstyle.preview.feed import Capture

RECENT = 30  # frames over which the rate on screen is taken
STEADY = 0.5  # seconds for which that figure stands, so that it can be read


class Statistics:
    def __init__(self, report: PreviewReport) -> None:
        self.rate = 0.0  # of late
        self._report, self._began = report, time.perf_counter()
        self._latencies = array("f")
        self._recent: deque[float] = deque(maxlen=RECENT)
        self._first = self._rated = 0.0
        self._number = 0

    def shown(self, capture: Capture) -> None:
        """Call this once the frame is on the screen."""
        now, report = time.perf_counter(), self._report
        if self._recent:
            report.dropped += capture.number - self._number - 1
            report.fps = len(self._latencies) / (now - self._first)
            if now - self._rated > STEADY:
                self.rate, self._rated = len(self._recent) / (now - self._recent[0]), now
        else:
            report.first_picture, report.first_picture_at, self._first = now - self._began, time.time(), now
        self._number = capture.number
        self._recent.append(now)
        self._latencies.append(1000 * (now - capture.at))

    def close(self) -> None:
        if self._latencies:
            figures = np.percentile(self._latencies, (50, 95, 100)).tolist()
            self._report.latency_ms = dict(zip(("median", "p95", "max"), figures, strict=True))
        self._report.spend("total", time.perf_counter() - self._began)
