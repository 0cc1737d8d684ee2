"""The template as a good scan of it would be: cropped, at one pixel a dot, and with a full range of tones."""

from math import sqrt

import numpy as np

from vidstyle.core.frame import NEUTRAL, Floats, Frame
from vidstyle.core.layout import REFERENCE_AREA
from vidstyle.core.resample import blur, resize_fine

SIDE_STEP = 8  # dots; every reduction of the scan is then exact
MIN_SIDE = 240  # dots; a sliver that is left inside a frame is mirrored, so that it holds whole patches
EXTREMES = 0.003, 0.5, 0.995  # the quantiles that count as darkest, typical and lightest
# From the darkest and the lightest level of a scan to what they should be. A painting may be soft or dim by choice.
DARKS = (0, 55, 95), (0, 48, 34)
LIGHTS = (90, 150, 190, 255), (160, 164, 190, 255)
PALE = (0.7, 0.88), (0, 0.5)  # a picture that is mostly paper keeps this share of its paleness
MAX_GAIN = 2.5
CHROMA_SHARE = 0.7  # of the gain, in its exponent


def scanned(painting: Frame, restored: bool) -> Floats:
    """(3, height, width). Unless `restored`, the tones are left as they are."""
    zoom = sqrt(REFERENCE_AREA / painting.y.size)
    shape = tuple(SIDE_STEP * round(side * zoom / SIDE_STEP) for side in painting.y.shape)
    scan = np.stack([resize_fine(plane, shape) for plane in (painting.y, painting.cb, painting.cr)]).astype(np.float32)
    scan = np.pad(scan, [(0, 0), *((0, max(MIN_SIDE - side, 0)) for side in shape)], "symmetric")
    if restored:
        dark, middle, light = np.quantile(blur(scan[0], 1)[::3, ::3], EXTREMES).tolist()
        darkest, lightest = float(np.interp(dark, *DARKS)), float(np.interp(light, *LIGHTS))
        bare = (middle - dark) / (light - dark + 1)
        darkest += (dark - darkest) * float(np.interp(bare, *PALE))
        gain = min((lightest - darkest) / (light - dark + 1), MAX_GAIN)
        scan[0] = lightest + (scan[0] - light) * gain
        scan[1:] = NEUTRAL + (scan[1:] - NEUTRAL) * gain**CHROMA_SHARE
    return scan
