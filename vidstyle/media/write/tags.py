"""The tags and chapters that go from the input to the output."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from av.container import InputContainer, OutputContainer

from vidstyle.media.read.demux import ratio
from vidstyle.media.read.timing import MILLISECOND

# A list of what to keep, since cameras record where they were under many names.
_KEPT = {"title", "artist", "album", "composer", "copyright", "genre", "description", "comment", "date"}
_KEPT |= {"creation_time", "language", "handler_name", "filename", "mimetype"}


# FFmpeg's names for QuickTime's numbered languages, where they are not ISO 639-2 codes.
_ISO_LANGUAGES = {"sve": "swe", "iri": "gle", "hr ": "hrv", "fo ": "fao", "sr ": "srp", "pa ": "pan"}
# Some languages have two ISO 639-2 codes, and FFmpeg knows QuickTime's number for only one.
_QUICKTIME_LANGUAGES = {"deu": "ger", "fre": "fra", "nld": "dut", "zho": "chi", "ell": "gre", "isl": "ice"}


def kept_tags(tags: Mapping[str, str], muxer: str) -> dict[str, str]:
    kept = {key.lower(): value for key, value in tags.items() if key.lower() in _KEPT}
    if language := kept.get("language"):
        language = _ISO_LANGUAGES.get(language, language)
        kept["language"] = _QUICKTIME_LANGUAGES.get(language, language) if muxer == "mov" else language
    return kept


def iso_languages(output: OutputContainer) -> dict[int, str]:
    """By the index of each track that has one."""
    stated = {track.index: track.metadata.get("language", "und") for track in output.streams}
    return {index: code for index, code in stated.items() if code != "und" and re.fullmatch("[a-z]{3}", code)}


def copy_chapters(source: InputContainer, output: OutputContainer, origin: Fraction, length: Fraction | None) -> None:
    """Copy the chapters that overlap the range, cut to fit it."""
    chapters: list[Any] = []
    for chapter in source.chapters():
        start, end = (ticks * ratio(chapter["time_base"]) - origin for ticks in (chapter["start"], chapter["end"]))
        start, end = max(start, Fraction(0)), end if length is None else min(end, length)
        if start < end:
            chapter["id"], chapter["time_base"] = len(chapters) + 1, MILLISECOND
            chapter["start"], chapter["end"] = round(start / MILLISECOND), round(end / MILLISECOND)
            chapters.append(chapter)
    output.set_chapters(chapters)
