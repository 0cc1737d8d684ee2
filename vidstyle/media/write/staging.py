"""Outputs are written in a hidden folder beside their place, and take their name only when whole."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from vidstyle.errors import VidstyleError, notice, setting
from vidstyle.media.names import Numbered, files_named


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
        if stale := set(existing) - set(self._move_to(self.target)):
            notice(f"{len(stale)} older frames, from {min(stale)}, are still there")

    def publish_aside(self) -> Path:
        """Publish without replacing anything: under the target's name if it is free, or else one like it."""
        target, attempts = self.target, count(1)
        while _existing(target, self.numbered):
            target = self.target.with_stem(f"{self.target.stem}.recovered-{next(attempts)}")
        self._move_to(target)
        return target

    def _move_to(self, target: Path) -> list[Path]:
        moves = {self.path: target}
        if self.numbered and (written := Numbered.parse(self.path)) and (wanted := Numbered.parse(target)):
            target.parent.mkdir(parents=True, exist_ok=True)
            moves = {path: wanted.path(number) for number, path in written.existing().items()}
        return [path.replace(place) for path, place in moves.items()]


@contextmanager
def staged(target: Path, numbered: bool = False) -> Iterator[Stage]:
    """Whatever has not been published by the end of the block is removed."""
    with writing(target), TemporaryDirectory(prefix=".vidstyle-", dir=nearest_folder(target)) as folder:
        yield Stage(Path(folder, target.name), target, numbered)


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
    return next(folder for folder in target.absolute().parents if folder.exists())


def _identity(path: Path) -> object:
    """Equal for two names of one file, through links too."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
