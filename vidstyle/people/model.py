"""Where a model comes from: a named file, the user's cache, or one download."""

import hashlib
import logging
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from platformdirs import user_cache_path

from vidstyle.errors import VidstyleError, notice

TIMEOUT = 5.0  # seconds of silence from the server
DETECTOR_MEMBER = "face_detector.tflite"  # the face model is a zip archive of networks
MAX_BYTES = 2**26  # far more than either model


class ModelUnavailable(Exception):
    """The job can go on without the model; the message says why it has to."""


@dataclass(frozen=True, slots=True)
class Model:
    subject: str
    name: str
    url: str
    sha256: str
    megabytes: float
    is_one: Callable[[bytes], bool]

    @property
    def variable(self) -> str:
        return f"VIDSTYLE_{self.subject.upper()}_MODEL"


def _holds_detector(content: bytes) -> bool:
    try:
        return DETECTOR_MEMBER in zipfile.ZipFile(BytesIO(content)).namelist()
    except zipfile.BadZipFile:
        return False


FACE = Model(
    "face",
    "face_landmarker.task",
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/face_landmarker.task",
    "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff",
    3.8,
    _holds_detector,
)
PERSON = Model(
    "person",
    "selfie_segmentation.tflite",
    "https://storage.googleapis.com/mediapipe-assets/selfie_segmentation.tflite?generation=1683332563830600",
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    0.2,
    lambda content: content[4:8] == b"TFL3",
)


def check() -> None:
    """Raise if a variable names a file that is not its model."""
    for model in FACE, PERSON:
        _named(model)


def locate(model: Model) -> Path:
    """Return the model's file, downloading it if that is needed and allowed."""
    if named := _named(model):
        return named
    cached = user_cache_path("vidstyle") / model.name
    if not _is_intact(cached, model):
        if os.environ.get("VIDSTYLE_OFFLINE", "") not in ("", "0"):
            raise ModelUnavailable(f"VIDSTYLE_OFFLINE forbids downloading the {model.subject} model")
        _download(cached, model)
    return cached


def _named(model: Model) -> Path | None:
    if not (name := os.environ.get(model.variable)):
        return None
    path = Path(name).expanduser()
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        raise VidstyleError(f"{model.variable}: cannot read {name}: {error.strerror}") from error
    if not model.is_one(content):
        raise VidstyleError(f"{model.variable}: {name} is not a {model.name} model")
    return path


def _is_intact(path: Path, model: Model) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == model.sha256
    except OSError:
        return False


def _download(target: Path, model: Model) -> None:
    import pooch

    notice(f"downloading the {model.subject} model ({model.megabytes} MB) from {model.url} to {target}")
    log = pooch.get_logger()
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
        pooch.retrieve(model.url, model.sha256, target.name, target.parent, downloader=downloader)
    except OSError as error:  # first, since some of requests' errors are ValueErrors too
        reason = str(error) if isinstance(error, ValueError) else type(error).__name__
        raise ModelUnavailable(f"the {model.subject} model could not be downloaded ({reason})") from error
    except ValueError as error:
        raise ModelUnavailable(f"the downloaded {model.subject} model has the wrong checksum") from error
    finally:
        log.setLevel(level)
