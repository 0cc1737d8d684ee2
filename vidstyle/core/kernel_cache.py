"""Compiled kernels on disk, keyed on every source file that can go into them.

numba's own key covers only the kernel's file, so it would run stale code after a change to a helper or a constant.
"""

import hashlib
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

import vidstyle

_ROOT = Path(__file__).parents[2]
# Parsing the sources properly would add to every start.
_IMPORT = re.compile(r"(?:from|import) (vidstyle[\w.]*)(?: import (\([^)]*|.*))?")


class KernelCache(FunctionCache):
    """A cache that is full or damaged only costs the compiling."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        source = Path(function.__code__.co_filename)
        self._any_version, self._key = f"{source.stem}.{function.__qualname__}-*.nb?", _key(source)
        # In the files' names: numba writes its index first, which on a full disk would vouch for the older code.
        self._name = f"{self._impl.filename_base}.{self._key}"
        self._cache_file = IndexDataCacheFile(self.cache_path, self._name, self._key)

    @property
    def filled(self) -> bool:
        return Path(self.cache_path, f"{self._name}.1.nbc").exists()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            for file in Path(self.cache_path).glob(self._any_version):
                if self._key not in file.name:
                    file.unlink(missing_ok=True)
            super().save_overload(sig, data)


@cache
def _key(source: Path) -> str:
    """A digest of the release, of this file, and of all that it imports from the package, however indirectly."""
    files = [source]
    for file in files:
        files += [imported for imported in _read(file)[1] if imported not in files]
    return hashlib.sha256("".join([vidstyle.__version__, *(_read(file)[0] for file in files)]).encode()).hexdigest()[
        :12
    ]


@cache
def _read(source: Path) -> tuple[str, list[Path]]:
    """A file's digest, and the package's files that it imports."""
    content = source.read_bytes()
    files = []
    for module, names in _IMPORT.findall(content.decode()):
        path = _ROOT.joinpath(*module.split("."))
        files += [path / f"{name}.py" for name in re.findall(r"\w+", names)] if path.is_dir() else [Path(f"{path}.py")]
    return hashlib.sha256(content).hexdigest(), [file for file in dict.fromkeys(files) if file.is_file()]
