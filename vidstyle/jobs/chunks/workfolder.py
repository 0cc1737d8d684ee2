"""The work folder beside a video's output: a lock, the job's identity, its chunks and the unfinished output."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vidstyle.errors import VidstyleError, notice
from vidstyle.jobs.chunks.chunk import read_footer
from vidstyle.jobs.chunks.identity import Identity
from vidstyle.media.write.lock import locked
from vidstyle.media.write.staging import Stage, nearest_folder, writing

SUFFIX = ".vidstyle-work"
LONGEST_NAME = 200  # bytes


class WorkFolder:
    def __init__(self, target: Path, numbered: bool) -> None:
        beside = nearest_folder(target)
        name = "-".join(target.absolute().relative_to(beside).parts)  # the folder of numbered frames is made last
        if len(os.fsencode(name)) > LONGEST_NAME:
            name = hashlib.sha256(os.fsencode(name)).hexdigest()
        self.path = beside / (name + SUFFIX)
        self.stage = Stage(self.path / "output" / target.name, target, numbered)
        self._chunks = self.path / "chunks"
        self._identity = self._chunks / "job.json"

    def chunk(self, index: int) -> Path:
        return self._chunks / f"{index:06d}.chunk"

    @property
    def has_work(self) -> bool:
        return self.chunk(1).exists() or read_footer(self.chunk(0)) is not None

    def claim(self, identity: Identity) -> None:
        """Keep the chunks if they are this job's. Otherwise say why not, and start over."""
        try:
            saved = dict(json.loads(self._identity.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            saved = {}
        if saved == identity:
            return
        if self.has_work:
            changed = next((name for name in identity if saved.get(name) != identity[name]), "an option")
            reason = f"{changed} has changed since the last run" if saved else "the work folder is damaged"
            notice(f"starting over: {reason}")
        self.discard_chunks()
        self._chunks.mkdir()
        self._identity.write_text(json.dumps(identity, indent=2))

    def discard_after(self, index: int) -> None:
        for path in sorted(self._chunks.glob("*.chunk"), reverse=True):
            if path.name > self.chunk(index).name:
                path.unlink()

    def discard_chunks(self) -> None:
        _remove(self._chunks)


@contextmanager
def open_folder(target: Path, numbered: bool) -> Iterator[WorkFolder]:
    """Hold the folder against other runs. It outlives the block only if that fails with whole chunks in it."""
    folder = WorkFolder(target, numbered)
    output, lock = folder.stage.path.parent, folder.path / "lock"
    with writing(target):
        try:
            held = locked(lock)
        except TimeoutError:
            raise VidstyleError(f"another vidstyle is writing {target}") from None
        finished = kept = False
        try:
            with held:
                try:
                    _remove(output)
                    output.mkdir()
                    yield folder
                    finished = True
                finally:
                    _remove(output)
                    if kept := not finished and folder.has_work:
                        notice(f"the same command will carry on from {folder.path}")
                    else:
                        folder.discard_chunks()
                        with suppress(OSError):  # Windows removes it on release instead
                            lock.unlink()
        finally:
            if not kept:
                with suppress(OSError):  # another run has begun in it
                    folder.path.rmdir()


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
