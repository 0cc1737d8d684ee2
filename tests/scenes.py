"""Synthetic footage whose motion is known, and the engine run on it."""

from fractions import Fraction
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import pytest
from PIL import Image
from skimage import data
from skimage.color import rgb2lab

from vidstyle import Options, Style
from vidstyle.core.colour import from_rgb, to_rgb
from vidstyle.engine.step import step

MEDIA = {"oil": "oil", "watercolor": "watercolor", "pencil": "drawing", "woodblock": "print"}
each_medium = pytest.mark.parametrize("template", MEDIA)


@cache
def style(name="oil"):
    return Style(name)


@cache
def photo(name="coffee"):
    return cv2.resize(getattr(data, name)(), (720, 480), interpolation=cv2.INTER_AREA)


def view(x=0.0, y=0.0, zoom=1.0, name="coffee", size=(384, 256)):
    """The photo seen through a window whose centre is `x`, `y` pixels from the photo's."""
    matrix = np.array([[1 / zoom, 0, 360 + x - size[0] / 2 / zoom], [0, 1 / zoom, 240 + y - size[1] / 2 / zoom]])
    return cv2.warpAffine(photo(name), matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)


def run(pictures, template="oil", **options):
    """The state after each picture, at 30 frames a second."""
    states, options = [], Options(**{"keep_faces": 0} | options)
    template = style(template) if isinstance(template, str) else template
    for index, picture in enumerate(pictures):
        states.append(step(states[-1] if states else None, from_rgb(picture, Fraction(index, 30)), template, options))
    return states


def luma(picture, template="oil", **options):
    return run([picture], template, **options)[0].painted.y.astype(np.float32)


def rms(a, b=0):
    return float(np.sqrt(np.mean(np.square(np.asarray(a, np.float32) - b))))


def grain(plane):
    plane = plane.astype(np.float32)
    return plane - cv2.GaussianBlur(plane, (0, 0), 2)


def likeness(a, b):
    return float(np.corrcoef(a.ravel(), b.ravel())[0, 1])


def painting(name="oil"):
    return np.asarray(Image.open(files("vidstyle") / "templates" / f"{name}.jpg"))


def rgb(picture, template="oil", **options):
    return to_rgb(run([picture], template, **options)[0].painted)


def lab(pixels):
    return rgb2lab(pixels[..., :3])


def steps_of_grey(levels=(30, 80, 130, 180, 230)):
    """Upright bands, each 128 pixels wide."""
    return np.tile(np.repeat(np.array(levels, np.uint8), 128)[None, :, None], (360, 1, 3))


def bands(plane):
    return [band[20:-20, 20:-20] for band in np.hsplit(plane, plane.shape[1] // 128)]
