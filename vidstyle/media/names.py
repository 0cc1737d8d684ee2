"""What a file's name says: a picture, or a run of numbered frames."""

import re
from dataclasses import dataclass
from pathlib import Path

from vidstyle.errors import VidstyleError

STREAM = Path("-")  # the standard input or output
PICTURE_FORMATS = {
    ".png": "PNG",
    ".apng": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".jfif": "JPEG",
    ".webp": "WEBP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".ppm": "PPM",
    ".avif": "AVIF",
    ".heic": "HEIF",
    ".heif": "HEIF",
    ".exr": "EXR",
    ".dpx": "DPX",
}


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_FORMATS


def check_readable(path: Path) -> None:
    if not path.is_file():
        raise VidstyleError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if path.stat().st_size == 0:
        raise VidstyleError(f"{path} is empty")


@dataclass(frozen=True, slots=True)
class Numbered:
    """A picture's name with one `%d` or `%04d` in it. Every other character stands for itself."""

    folder: Path
    before: str
    digits: int
    after: str

    @classmethod
    def parse(cls, path: Path) -> "Numbered | None":
        match = re.fullmatch(r"(.*)%(0?\d)?d(?![a-zA-Z])(.*)", path.name)
        if match is None or not is_picture(path):
            return None
        return cls(path.parent, match[1], int(match[2] or 1), match[3])

    @classmethod
    def in_folder(cls, folder: Path) -> "Numbered | None":
        """The one pattern that all the pictures of a folder follow, if there is one."""
        paths = {path for path in folder.iterdir() if is_picture(path) and not path.name.startswith(".")}
        name = min((path.name for path in paths), key=len, default="")  # the shortest has no more digits than padding
        runs = reversed(list(re.finditer("[0-9]+", name)))
        patterns = (cls(folder, name[: run.start()], len(run[0]), name[run.end() :]) for run in runs)
        return next((pattern for pattern in patterns if set(pattern.existing().values()) == paths), None)

    def path(self, number: int) -> Path:
        return self.folder / f"{self.before}{number:0{self.digits}d}{self.after}"

    def existing(self) -> dict[int, Path]:
        """The frames on disk, in order of their numbers."""
        pattern = re.compile(f"{re.escape(self.before)}([0-9]+){re.escape(self.after)}")
        paths = set(self.folder.iterdir()) if self.folder.is_dir() else set()
        numbers = sorted(int(match[1]) for path in paths if (match := pattern.fullmatch(path.name)))
        return {number: self.path(number) for number in numbers if self.path(number) in paths}


def sequence_named(path: Path) -> Numbered | None:
    """The frames that an input's name stands for, as a pattern or a folder. A file of that very name wins."""
    if path.is_dir():
        return Numbered.in_folder(path)
    return None if path.exists() else Numbered.parse(path)


def files_named(path: Path) -> list[Path]:
    numbered = sequence_named(path)
    return [path] if numbered is None else list(numbered.existing().values())
