"""FFmpeg filter graphs. Their arguments are constants: no name or text of a user's reaches one."""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby
from typing import Any

import av
from av.filter import Graph

from vidstyle.media.read.decode import Timed


def pushed(graph: Graph, frame: Any) -> list[Any]:
    """Feed a graph one frame, or None for the end, and take all that it has ready."""
    graph.push(frame)
    ready = []
    while True:
        try:
            ready.append(graph.pull())
        except (av.BlockingIOError, av.EOFError):
            return ready


def deinterlaced(frames: Iterable[Timed]) -> Iterator[Timed]:
    """One whole picture for each interlaced one. Progressive video meets no filter."""
    for _, run in groupby(frames, lambda timed: (timed[1].width, timed[1].height, timed[1].format.name)):
        for time, frame in run:
            if frame.interlaced_frame and min(frame.width, frame.height) >= 8:
                yield from _through_bwdif(frame, chain([(time, frame)], run))  # noqa: B031
            else:
                yield time, frame


def _through_bwdif(like: av.VideoFrame, frames: Iterable[Timed]) -> Iterator[Timed]:
    graph = Graph()
    source = graph.add_buffer(like, time_base=Fraction(1))
    graph.link_nodes(source, graph.add("bwdif", "mode=send_frame:deint=interlaced"), graph.add("buffersink"))
    graph.configure()
    times: deque[Fraction] = deque()
    for index, (time, frame) in enumerate(frames):
        times.append(time)
        frame.pts = index
        yield from ((times.popleft(), whole) for whole in pushed(graph, frame))
    yield from ((times.popleft(), whole) for whole in pushed(graph, None))


def palette_graph(like: av.VideoFrame) -> Graph:
    """RGB in, 256 colours out. Each frame gets a palette of its own, so memory does not grow with length."""
    graph = Graph()
    split, choose = graph.add("split"), graph.add("palettegen", "stats_mode=single")
    # An ordered dither stays put from frame to frame, where error diffusion would crawl.
    use = graph.add("paletteuse", "new=1:dither=bayer:bayer_scale=5")
    graph.link_nodes(graph.add_buffer(like), split, use, graph.add("buffersink"))
    split.link_to(choose, 1, 0)
    choose.link_to(use, 0, 1)
    graph.configure()
    return graph
