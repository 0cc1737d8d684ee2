"""Files in and out: decoding, encoding, time, colour and stills. Only this package knows PyAV."""

from vidstyle.errors import VidstyleError

try:
    import cv2  # noqa: F401  # before av, or OpenCV's windows hang
except ImportError as error:
    raise VidstyleError(
        f"OpenCV cannot be loaded ({error}); on Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    ) from error
