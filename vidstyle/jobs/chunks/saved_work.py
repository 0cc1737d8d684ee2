"""Chunks that are not this job's: refusing to lose them, and making another version's into a playable file."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path

from vidstyle.errors import VidstyleError, notice, setting
from vidstyle.jobs.chunks.chunk import read_footer, read_packets
from vidstyle.jobs.chunks.identity import ENCODER, FORMAT, FORMAT_KEY, INPUT, VERSION, Identity, changes, digest
from vidstyle.jobs.chunks.workfolder import WorkFolder
from vidstyle.jobs.video_ends import output_shape, source_request
from vidstyle.media.coded import Coded
from vidstyle.media.read.sources import open_clip
from vidstyle.media.write.formats import container_for
from vidstyle.media.write.staging import staged
from vidstyle.media.write.writer import open_writer
from vidstyle.options import Options


def make_way(folder: WorkFolder, source: Path, identity: Identity, overwrite: bool) -> None:
    """Return only if the saved work is this job's, or may be discarded."""
    saved = folder.saved_identity()
    if saved == identity or not folder.has_work:
        return
    if FORMAT_KEY not in saved:
        reason = "the record of its job is damaged"
    elif saved.keys() == identity.keys() and saved[VERSION] == identity[VERSION] and saved[FORMAT_KEY] == str(FORMAT):
        reason = changes(saved, identity)
    elif recovered := _recover(folder, source, saved, same_input=saved.get(INPUT) == identity[INPUT]):
        notice(
            f"starting over: the saved work is vidstyle {saved.get(VERSION)}'s, and what it painted is in {recovered}"
        )
        return
    else:
        reason = f"it is vidstyle {saved.get(VERSION)}'s, and cannot be made playable here"
    refuse_or_start_over(folder, reason, overwrite)


def refuse_or_start_over(folder: WorkFolder, reason: str, overwrite: bool) -> None:
    if not overwrite:
        raise VidstyleError(
            f"cannot carry on from {folder.path}: {reason}; repeat the job as it was, "
            f"or use {setting('overwrite')} to start over"
        )
    notice(f"starting over: {reason}")


def _recover(folder: WorkFolder, source: Path, saved: Identity, same_input: bool) -> Path | None:
    """Chunks hold no header, so the saved job's writer is made again. None if it does not come out the same."""
    if saved[FORMAT_KEY] != str(FORMAT):
        return None
    target, numbered = folder.stage.target, folder.stage.numbered
    try:
        options = _encoding_options(saved)
        container = container_for(target, options)
        clip = open_clip(source, source_request(container, options))
    except (KeyError, ValueError, VidstyleError):
        return None
    with clip, staged(target, numbered) as stage:
        others = clip.others if same_input else None
        frames, first, end = _extent(_packets(folder))
        if not frames:
            return None
        if others and container:  # the other version may have put time zero elsewhere
            origin = others.origin + next(clip.cues()).time - first * container.tick
            others = replace(others, origin=origin, end=origin + end * container.tick)
        with closing(open_writer(stage.path, container, output_shape(clip, options), others, options)) as writer:
            if digest(writer.header) != saved.get(ENCODER) or not (same_input or writer.header):
                return None
            writer.join(_packets(folder), frames)
        return stage.publish_as_recovered()


def _encoding_options(saved: Identity) -> Options:
    """Those that shape the file. The look's are left out, since they differ from version to version."""

    def given(name: str) -> str | None:
        return None if saved[f"--{name}"] == "None" else saved[f"--{name}"]

    size, crf = given("size"), given("crf")
    return Options(
        start=Fraction(given("start") or 0),
        size=size and size.strip("()").replace(", ", "x"),
        fps=given("fps"),
        codec=given("codec"),
        crf=None if crf is None else int(crf),
        fast=given("fast") == "True",
        compare=given("compare") == "True",
    )


def _packets(folder: WorkFolder) -> Iterator[Coded]:
    return chain.from_iterable(
        read_packets(path) if read_footer(path) else _without_gaps(list(read_packets(path))) for path in folder.chunks()
    )


def _without_gaps(packets: list[Coded]) -> list[Coded]:
    """An unfinished chunk may hold a frame, yet lack those that are shown just before it."""
    whole = shown = 0
    for count, coded in enumerate(packets, 1):
        shown += coded.duration
        if not coded.duration or shown >= max(each.pts + each.duration for each in packets[:count]) - packets[0].pts:
            whole = count
    return packets[:whole]


def _extent(packets: Iterator[Coded]) -> tuple[int, int, int]:
    """How many there are, and the ticks at which they begin and end."""
    count = first = end = 0
    for count, coded in enumerate(packets, 1):
        first, end = coded.pts if count == 1 else first, max(end, coded.pts + coded.duration)
    return count, first, end
