"""Dividing a video into stretches that can be painted at the same time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from vidstyle.engine.scene import observe
from vidstyle.jobs.chunks.fade import FADE
from vidstyle.jobs.chunks.resume import Opening
from vidstyle.media.read.stored import StoredClip
from vidstyle.media.read.timing import Place
from vidstyle.options import Options

SHORTEST, LONGEST = 60, 300  # frames; a join inside a shot costs a fresh start and a fade
SLACK = 4  # a stretch may end this part of its length early, at a cut, or late, at the end of the video


@dataclass(frozen=True, slots=True)
class Stretch:
    places: list[Place]  # every frame to paint, with those past the end that the next stretch fades from
    opening: Opening
    end: Fraction
    fades_in: bool
    at_cut: bool = False  # whether it ends at one
    last: bool = False


def shared_length(frames: int | None, workers: int) -> int:
    """A length that gives every worker as many stretches."""
    if not frames:
        return LONGEST
    rounds = ceil(frames / (LONGEST * workers))
    return max(SHORTEST, ceil(frames / (rounds * workers)))


def stretches(clip: StoredClip, opening: Opening, length: int, options: Options) -> Iterator[Stretch]:
    """Decode the clip, keeping only the frames' places, and look for cuts where a stretch is due to end."""
    cuts_only = replace(options, keep_faces=0)
    places: list[Place] = []
    fades_in, scene, cut = False, None, None
    for cue in clip.cues():
        index = len(places)
        places.append(cue.place())
        if options.strength and length - length // SLACK <= index <= length:
            last, scene = scene, observe(scene, cue.frame(), cuts_only)
            cut = index if last and scene.motion is None else cut
        if index >= length + max(length // SLACK, FADE):
            end = cut or length
            yield Stretch(places[: cut or end + FADE], opening, places[end].time, fades_in, at_cut=bool(cut))
            places, opening, fades_in, scene, cut = places[end:], Opening(places[end].time), not cut, None, None
    yield Stretch(places, opening, clip.end, fades_in, last=True)
