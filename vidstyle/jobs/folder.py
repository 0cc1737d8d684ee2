"""Which pictures of a folder are to be painted."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from vidstyle.errors import VidstyleError, notice
from vidstyle.jobs.report import BatchReport
from vidstyle.media.names import files_named, is_picture
from vidstyle.media.write.formats import CONTAINERS


def pictures_to_paint(
    source: Path, target: Path, inputs: Sequence[Path], overwrite: bool, report: BatchReport
) -> list[Path]:
    """Names relative to both folders, in order. Those left out are noted in `report` as skipped or failed."""
    _check_folders(source, target)
    names = list(_walk(source, target, report))
    if not names and not report.failed:
        raise VidstyleError(f"there are no pictures in {source}")
    read = [*(source / name for name in names), *(file for name in inputs for file in files_named(name))]
    protected = {os.path.realpath(path) for path in read}
    wanted = []
    for name in names:
        place = target / name
        if not os.path.lexists(place):
            wanted.append(name)
        elif os.path.realpath(place) in protected:
            report.fail(name, f"{place} is one of this job's own files, and was kept")
        elif not place.is_file():
            report.fail(name, f"{place} exists and is not a file")
        elif overwrite:
            wanted.append(name)
        else:
            report.skipped.append(name.as_posix())
    return wanted


def is_visible_picture(path: Path) -> bool:
    return is_picture(path) and not path.name.startswith(".")


def _check_folders(source: Path, target: Path) -> None:
    if not source.is_dir():
        raise VidstyleError(f"{source} is not a folder")
    if target.is_dir():
        if target.samefile(source):
            raise VidstyleError(f"{target} is the input's own folder; choose another for the paintings")
    elif os.path.lexists(target) or is_picture(target) or target.suffix.lower() in CONTAINERS:
        raise VidstyleError(
            f"{source} is a folder, so the output must be one, not {target}; "
            f"for numbered frames, write {source / '%04d.png'}"
        )


def _walk(source: Path, target: Path, report: BatchReport) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        report.fail(Path(error.filename).relative_to(source), f"cannot read {error.filename}: {error.strerror}")

    def is_entered(folder: Path) -> bool:
        if folder.name.startswith(".") or (target.is_dir() and folder.samefile(target)):
            return False
        if folder.is_symlink():  # it could lead in a circle, or over the whole disk
            notice(f"{folder} is a link to a folder, and is passed over")
            return False
        return True

    for parent, folders, files in os.walk(source, onerror=unreadable):
        folders[:] = [name for name in sorted(folders) if is_entered(Path(parent, name))]
        paths = (Path(parent, name) for name in sorted(files))
        yield from (path.relative_to(source) for path in paths if is_visible_picture(path))
