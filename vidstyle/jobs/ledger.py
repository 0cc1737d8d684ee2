"""A batch's record of what it painted, from what and how: a hidden file of JSON lines in the output folder."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vidstyle.jobs.chunks.identity import Identity

NAME = ".vidstyle-painted"


class Fingerprint(NamedTuple):
    size: int
    modified: int
    digest: str

    @classmethod
    def of(cls, file: Path) -> "Fingerprint":
        status = file.stat()
        with file.open("rb") as content:
            return cls(status.st_size, status.st_mtime_ns, hashlib.file_digest(content, "sha256").hexdigest())

    def matches(self, file: Path) -> bool:
        """The content is read only if the date has changed, as it does in a copy."""
        try:
            status = file.stat()
            return status.st_size == self.size and (
                status.st_mtime_ns == self.modified or self.of(file).digest == self.digest
            )
        except OSError:
            return False


@dataclass(frozen=True, slots=True)
class Entry:
    source: Fingerprint
    painting: Fingerprint
    settings: Identity
    damage: str | None


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._file = folder, folder / NAME
        self._entries: dict[str, list[Entry]] = {}
        for line in self._file.read_bytes().splitlines() if self._file.is_file() else ():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                name, source, painting, settings, damage = json.loads(line)
                entry = Entry(Fingerprint(*source), Fingerprint(*painting), dict(settings), damage)
                self._entries.setdefault(name, []).append(entry)

    def look_up(self, name: Path) -> tuple[Entry | None, bool]:
        """How the file of this name was painted, and whether it is still as it was then."""
        entries = self._entries.get(name.as_posix(), [])
        intact = next((entry for entry in reversed(entries) if entry.painting.matches(self._folder / name)), None)
        return intact or (entries[-1] if entries else None), intact is not None

    def add(self, name: Path, entry: Entry) -> None:
        """Call this before the painting takes its name, so that none is ever there unrecorded."""
        with self._file.open("a") as file:
            file.write("\n" + json.dumps([name.as_posix(), entry.source, entry.painting, entry.settings, entry.damage]))
