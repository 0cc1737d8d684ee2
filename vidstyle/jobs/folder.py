"""Which files of a folder are to be painted, and under what names."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vidstyle.errors import VidstyleError, notice, setting
from vidstyle.jobs.chunks.identity import Identity, changes
from vidstyle.jobs.chunks.workfolder import SUFFIX
from vidstyle.jobs.ledger import Ledger
from vidstyle.jobs.report import BatchReport
from vidstyle.media.names import files_named, is_picture
from vidstyle.media.write.formats import CONTAINERS, names_video
from vidstyle.options import VIDEO_ONLY, Options

READ_ONLY_VIDEOS = ".3gp .asf .avi .dv .flv .m2ts .m2v .mpeg .mpg .mts .mxf .nut .ogv .qt .ts .vob .wmv .y4m"
VIDEO_ENDINGS = {*CONTAINERS, *READ_ONLY_VIDEOS.split()}


@dataclass(frozen=True, slots=True)
class Item:
    name: Path  # under the input folder
    painting: Path  # under the output folder
    settings: Identity


def items_to_paint(
    source: Path,
    target: Path,
    inputs: Sequence[Path],
    options: Options,
    settings: Identity,
    ledger: Ledger,
    report: BatchReport,
) -> list[Item]:
    """In order of their names. Those left out are noted in `report` as skipped or failed."""
    names = list(_walk(source, target, report))
    if not names and not report.failed:
        raise VidstyleError(f"there are no pictures or videos in {source}")
    if all(map(is_picture, names)):
        options.refuse(VIDEO_ONLY, "does not apply to a folder of pictures")
    read = [*(source / name for name in names), *(file for name in inputs for file in files_named(name))]
    protected, originals = {os.path.realpath(path) for path in read}, source.resolve()
    of_stills = {key: value for key, value in settings.items() if key.removeprefix("--") not in VIDEO_ONLY}
    wanted, unknown = [], 0
    for name, painting in _painting_names(names).items():
        item, place = Item(name, painting, of_stills if is_picture(name) else settings), target / painting
        entry, intact = ledger.look_up(painting)
        if not os.path.lexists(place):
            wanted.append(item)
        elif os.path.realpath(place) in protected:
            report.fail(name, f"{place} is one of this job's own files, and was kept")
        elif not place.is_file():
            report.fail(name, f"{place} exists and is not a file")
        elif options.overwrite and not intact and place.parent.resolve().is_relative_to(originals):
            report.fail(name, f"{place} is inside the input and is not as vidstyle painted it, so it was kept")
        elif options.overwrite:
            wanted.append(item)
        elif entry and (changed := changes(entry.settings, item.settings)):
            raise VidstyleError(
                f"{changed} since {place} was painted; use {setting('overwrite')} to paint again, or another folder"
            )
        elif entry and not entry.source.matches(source / name):
            report.fail(name, f"{source / name} has changed since {place} was painted, which was kept")
        elif entry and entry.damage:
            report.fail(name, entry.damage)
        else:
            report.skipped.append(name.as_posix())
            unknown += entry is None
    if unknown:
        notice(f"there is no record of how {unknown} of the files in {target} were made, or that they are paintings")
    return wanted


def is_visible_picture(path: Path) -> bool:
    return is_picture(path) and not path.name.startswith(".")


def check_folders(source: Path, target: Path) -> None:
    if not source.is_dir():
        raise VidstyleError(f"{source} is not a folder")
    if target.is_dir():
        if target.samefile(source):
            raise VidstyleError(f"{target} is the input's own folder; choose another for the paintings")
    elif os.path.lexists(target) or is_picture(target) or names_video(target):
        raise VidstyleError(f"{source} is a folder, so the output must be one, not {target}")


def _painting_names(names: Sequence[Path]) -> dict[Path, Path]:
    """A video of a kind that is not written becomes an MP4, keeping its old ending too if the name is in demand."""
    chosen = {name: name if is_picture(name) or names_video(name) else name.with_suffix(".mp4") for name in names}
    demand = Counter(str(name).casefold() for name in chosen.values())
    for name, painting in chosen.items():
        if painting != name and demand[str(painting).casefold()] > 1:
            painting = name.with_name(f"{name.name}.mp4")
            while demand[str(painting).casefold()]:
                painting = painting.with_name(f"{painting.name}.mp4")
            chosen[name], demand[str(painting).casefold()] = painting, 1
    return chosen


def _walk(source: Path, target: Path, report: BatchReport) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        report.fail(Path(error.filename).relative_to(source), f"cannot read {error.filename}: {error.strerror}")

    def is_entered(folder: Path) -> bool:
        if folder.name.startswith(".") or folder.suffix == SUFFIX or (target.is_dir() and folder.samefile(target)):
            return False
        if folder.is_symlink():  # it could lead in a circle, or over the whole disk
            notice(f"{folder} is a link to a folder, and is passed over")
            return False
        return True

    for parent, folders, files in os.walk(source, onerror=unreadable):
        folders[:] = [name for name in sorted(folders) if is_entered(Path(parent, name))]
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if is_picture(path) or path.suffix.lower() in VIDEO_ENDINGS:
                yield path.relative_to(source)
