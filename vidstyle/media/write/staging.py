"""Outputs are written in a hidden folder beside their place, and take their name only when whole."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from vidstyle.errors import VidstyleError, setting
from vidstyle.media.names import Numbered, files_named
from vidstyle.media.write.frame_swap import swap
from vidstyle.media.write.lock import locked

PREFIX, LOCK = ".vidstyle-", ".lock"
MARK = ".made-by-vidstyle"  # made once the lock is held, so a marked folder that can be locked is a dead run's
LONGEST_NAME, NUMBER_ROOM = 255, 8  # bytes


def check_target(target: Path, inputs: Sequence[Path], overwrite: bool, numbered: bool = False) -> None:
    """Refuse an output that would harm a file, or that has nowhere to go."""
    existing = _existing(target, numbered)
    protected = {_identity(file) for name in inputs for file in files_named(name)}
    for path in [target, *existing]:
        if _identity(path) in protected:
            raise VidstyleError(f"{path} is one of this job's own files; choose another name for the output")
    for path in existing:
        if not path.is_file():
            raise VidstyleError(f"{path} exists and is not a file")
        if not overwrite:
            raise VidstyleError(f"{path} already exists; use {setting('overwrite')} to replace it")
    if not numbered and not target.parent.is_dir():
        raise VidstyleError(f"cannot write {target}: the folder {target.parent} does not exist")
    if not os.access(nearest_folder(target), os.W_OK):
        raise VidstyleError(f"cannot write {target}: its folder is not writable")


@dataclass(frozen=True, slots=True)
class Stage:
    path: Path  # write here
    target: Path
    numbered: bool

    def publish(self, overwrite: bool) -> None:
        existing = _existing(self.target, self.numbered)
        if existing and not overwrite:
            raise VidstyleError(f"{existing[0]} appeared meanwhile and was kept; this result is {self.publish_aside()}")
        if existing:
            replaced = {path.name: path for path in existing}
            for path in _existing(self.path, self.numbered):
                _inherit_access(path, replaced.get(path.name, existing[0]))
        self._move_to(self.target)

    def publish_aside(self) -> Path:
        """Publish without replacing anything: under the target's name if it is free, or else one like it."""
        return self.publish_as_recovered() if _existing(self.target, self.numbered) else self._move_to(self.target)

    def publish_as_recovered(self) -> Path:
        return self._move_to(recovered_name(self.target, self.numbered))

    def _move_to(self, target: Path) -> Path:
        if self.numbered and (written := Numbered.parse(self.path)) and (wanted := Numbered.parse(target)):
            swap(written, wanted)
        else:
            self.path.replace(target)
        return target


def recovered_name(target: Path, numbered: bool = False) -> Path:
    """The first `NAME.recovered-N.EXT` that is free, shortened if it would not fit."""

    def name(attempt: int) -> Path:
        stem, ending = target.stem, f".recovered-{attempt}{target.suffix}"
        while len(os.fsencode(stem + ending)) > LONGEST_NAME - NUMBER_ROOM * numbered:
            stem = stem[1:] if numbered and stem.rindex("%") else stem[:-1]
        return target.with_name(stem + ending)

    return next(path for path in map(name, count(1)) if not _existing(path, numbered))


@contextmanager
def staged(target: Path, numbered: bool = False) -> Iterator[Stage]:
    """Whatever has not been published by the end of the block is removed."""
    with (
        writing(target),
        TemporaryDirectory(prefix=PREFIX, dir=nearest_folder(target), ignore_cleanup_errors=True) as folder,
        locked(Path(folder, LOCK)) as held,
    ):
        if held:
            Path(folder, MARK).touch()
        yield Stage(Path(folder, target.name), target, numbered)


def remove_abandoned(folder: Path) -> None:
    """Remove the hidden folders that killed runs left here."""
    with suppress(OSError):
        for mark in list(folder.glob(f"{PREFIX}*/{MARK}")):
            with suppress(OSError):  # its job is running
                if not mark.parent.is_symlink():
                    with locked(mark.with_name(LOCK)) as held:
                        pass
                    if held:
                        shutil.rmtree(mark.parent)


def _inherit_access(new: Path, old: Path) -> None:
    with suppress(OSError, AttributeError):  # it may not be ours to give; Windows has no groups
        os.chown(new, -1, old.stat().st_gid)
    with suppress(OSError):  # a memory card has no modes
        shutil.copymode(old, new)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turn a full disk and the like into one clear line."""
    try:
        yield
    except OSError as error:
        raise VidstyleError(f"cannot write {target}: {error.strerror or error}") from error


def _existing(target: Path, numbered: bool) -> list[Path]:
    if numbered and (pattern := Numbered.parse(target)):
        return list(pattern.existing().values())
    return [target] if os.path.lexists(target) else []


def nearest_folder(target: Path) -> Path:
    return next((folder for folder in target.absolute().parents if folder.exists()), target)


def _identity(path: Path) -> object:
    """Equal for two names of one file, through links too."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
