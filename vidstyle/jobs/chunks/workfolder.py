"""The work folder beside a video's output: a lock, the job's identity, its chunks and the unfinished output.

Only files of vidstyle's own names are ever deleted from it, and only once it is known to be vidstyle's.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from vidstyle.errors import VidstyleError, notice
from vidstyle.jobs.chunks.chunk import read_footer
from vidstyle.jobs.chunks.identity import FORMAT_KEY, Identity
from vidstyle.media.names import Numbered
from vidstyle.media.write.frame_swap import JOURNAL, undo_swap
from vidstyle.media.write.lock import locked
from vidstyle.media.write.staging import Stage, nearest_folder, writing

SUFFIX = ".vidstyle-work"
LONGEST_NAME = 200  # bytes


class WorkFolder:
    def __init__(self, target: Path, numbered: bool) -> None:
        self.path = _place(target, numbered)
        self.lock, self._output, self._chunks = self.path / "lock", self.path / "output", self.path / "chunks"
        self.stage = Stage(self._output / target.name, target, numbered)
        self.claimed = False  # whether the chunks are this job's
        self._identity = self._chunks / "job.json"

    def chunk(self, index: int) -> Path:
        return self._chunks / f"{index:06d}.chunk"

    def chunks(self) -> list[Path]:
        return sorted(path for path in self._chunks.glob("*.chunk") if re.fullmatch("[0-9]{6}", path.stem))

    @property
    def has_work(self) -> bool:
        return self.chunk(1).exists() or read_footer(self.chunk(0)) is not None

    def saved_identity(self) -> Identity:
        """Empty if it is missing or damaged."""
        try:
            return dict(json.loads(self._identity.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def claim(self, identity: Identity) -> None:
        """Keep the chunks if they are this job's, and otherwise start over."""
        if self.saved_identity() != identity:
            self.discard_chunks()
            self._chunks.mkdir(exist_ok=True)
            self._identity.write_text(json.dumps(identity, indent=2))
        self.claimed = True

    def discard_after(self, index: int) -> None:
        for path in reversed(self.chunks()):
            if int(path.stem) > index:
                path.unlink()

    def discard_chunks(self) -> None:
        self.discard_after(-1)
        self._identity.unlink(missing_ok=True)
        _remove_if_empty(self._chunks)

    def discard_output(self) -> None:
        files = [self.stage.path]
        if self.stage.numbered and (written := Numbered.parse(self.stage.path)):
            undo_swap(self._output, replace(written, folder=self.stage.target.parent))
            files = [*written.existing().values(), self._output / JOURNAL]
        for file in files:
            file.unlink(missing_ok=True)
        _remove_if_empty(self._output)

    def check_is_ours(self, inputs: Sequence[Path]) -> None:
        """vidstyle makes an empty lock before anything else, and never a link."""
        parts = self.lock, self._output, self._chunks, self._identity
        ours = (self.lock.is_file() and self.lock.stat().st_size == 0) or FORMAT_KEY in self.saved_identity()
        if (
            any(path.is_symlink() for path in (self.path, *parts))
            or any(folder.is_file() for folder in (self.path, self._output, self._chunks))
            or (not ours and any(path.exists() for path in parts))
        ):
            raise VidstyleError(
                f"{self.path} is in the way, and vidstyle did not make it; move it, or name another output"
            )
        for name in inputs:
            if Path(os.path.realpath(name)).is_relative_to(self.path.resolve()):
                raise VidstyleError(f"{name} is in this job's work folder; move it, or name another output")


@contextmanager
def open_folder(target: Path, numbered: bool, inputs: Sequence[Path] = ()) -> Iterator[WorkFolder]:
    """Hold the folder against other runs. It outlives the block only if that fails with whole chunks in it."""
    with writing(target):
        folder = WorkFolder(target, numbered)
        folder.check_is_ours(inputs)
        try:
            held = locked(folder.lock)
        except TimeoutError:
            raise VidstyleError(f"another vidstyle is writing {target}") from None
        finished = kept = False
        try:
            with held:
                try:
                    folder.discard_output()
                    folder.stage.path.parent.mkdir(exist_ok=True)
                    yield folder
                    finished = True
                finally:
                    folder.discard_output()
                    if not (kept := not finished and folder.has_work):
                        folder.discard_chunks()
                        with suppress(OSError):  # Windows removes it on release instead
                            folder.lock.unlink()
                    elif folder.claimed:
                        notice(f"the same command will carry on from {folder.path}")
        finally:
            if not kept:
                _remove_if_empty(folder.path)


def _place(target: Path, numbered: bool) -> Path:
    """The folder of numbered frames is made last, so a stopped job's work may lie further up than it."""
    nearest = nearest_folder(target)
    places = []
    for beside in [nearest, *(nearest.parents if numbered else ())]:
        name = "-".join(target.absolute().relative_to(beside).parts)
        if len(os.fsencode(name)) > LONGEST_NAME:
            name = hashlib.sha256(os.fsencode(name)).hexdigest()
        places.append(beside / (name + SUFFIX))
    return next(filter(os.path.lexists, places), places[0])


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
