"""Where the face model comes from: a named file, the user's cache, or one download."""

import hashlib
import logging
import os
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

from vidstyle.errors import VidstyleError

URL = "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/face_landmarker.task"
SHA256 = "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff"
TIMEOUT = 5.0  # seconds of silence from the server
DETECTOR_MEMBER = "face_detector.tflite"  # the model is a zip archive of networks


class ModelUnavailable(Exception):
    """The job can go on without the model; the message says why it has to."""


def check() -> Path | None:
    """Return the file that VIDSTYLE_FACE_MODEL names, if it is set, and raise if that is not a face model."""
    name = os.environ.get("VIDSTYLE_FACE_MODEL")
    if not name:
        return None
    path = Path(name).expanduser()
    try:
        with zipfile.ZipFile(path) as archive:
            archive.getinfo(DETECTOR_MEMBER)
    except OSError as error:
        raise VidstyleError(f"VIDSTYLE_FACE_MODEL: cannot read {name}: {error.strerror}") from error
    except (zipfile.BadZipFile, KeyError) as error:
        raise VidstyleError(f"VIDSTYLE_FACE_MODEL: {name} is not a face_landmarker.task model") from error
    return path


def locate() -> Path:
    """Return the model's file, downloading it if that is needed and allowed."""
    if named := check():
        return named
    cached = user_cache_path("vidstyle") / "face_landmarker.task"
    if not _is_intact(cached):
        if os.environ.get("VIDSTYLE_OFFLINE", "") not in ("", "0"):
            raise ModelUnavailable("VIDSTYLE_OFFLINE forbids downloading the face model")
        _download(cached)
    return cached


def _is_intact(path: Path) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == SHA256
    except OSError:
        return False


def _download(target: Path) -> None:
    import pooch

    logging.getLogger("vidstyle").warning("downloading the face model (3.8 MB) from %s to %s", URL, target)
    pooch.get_logger().setLevel(logging.ERROR)
    try:
        pooch.retrieve(URL, SHA256, target.name, target.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
    except ValueError as error:
        raise ModelUnavailable("the downloaded face model has the wrong checksum") from error
    except OSError as error:
        raise ModelUnavailable(f"the face model could not be downloaded ({type(error).__name__})") from error
