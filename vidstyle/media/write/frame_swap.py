"""Giving numbered frames their names, all or none, so that old and new never pass for one sequence.

The old frames first go into a folder beside them. A journal among the new ones lets a stopped swap be undone.
"""

import json
from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path

from vidstyle.errors import notice
from vidstyle.media.names import Numbered

JOURNAL = "swap.json"


def swap(written: Numbered, wanted: Numbered) -> None:
    """Old frames whose numbers are written anew are deleted, and the others stay in that folder."""
    new, old, journal = written.existing(), wanted.existing(), written.folder / JOURNAL
    attempt = next(attempt for attempt in count(1) if not lexists(_older(wanted, attempt)))
    older = _older(wanted, attempt)
    try:
        journal.write_text(json.dumps({"older": attempt, "new": {n: _stamp(path) for n, path in new.items()}}))
        (older if old else wanted.folder).mkdir(parents=True, exist_ok=True)
        for path in old.values():
            path.replace(older / path.name)
        for number, path in new.items():
            path.replace(wanted.path(number))
        journal.unlink()
    except BaseException:
        undo_swap(written.folder, wanted)
        raise
    for number in old.keys() & new.keys():
        (older / old[number].name).unlink()
    if left := old.keys() - new.keys():
        notice(
            f"{len(left)} older frames, from {old[min(left)].name}, are no part of this result and are now in {older}"
        )
    elif old:
        older.rmdir()


def undo_swap(staging: Path, wanted: Numbered) -> None:
    """If a swap from the folder `staging` was stopped, put things back as they were."""
    try:
        journal = json.loads((staging / JOURNAL).read_bytes())
    except (FileNotFoundError, ValueError):  # nothing moves until it is whole
        return
    older = _older(wanted, int(journal["older"]))
    for number, path in wanted.existing().items():
        if journal["new"].get(str(number)) == _stamp(path):
            path.unlink()
    for path in list(older.iterdir()) if older.is_dir() else ():
        if not lexists(wanted.folder / path.name):
            path.replace(wanted.folder / path.name)
    with suppress(OSError):
        older.rmdir()
    (staging / JOURNAL).unlink()


def _older(wanted: Numbered, attempt: int) -> Path:
    return wanted.folder / f"older-{attempt}"


def _stamp(path: Path) -> list[int]:
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]
