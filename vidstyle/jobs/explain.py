"""The stages of the method as pictures, for `--explain`."""

from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from vidstyle.components.decompose import Components
from vidstyle.core.colour import Pixels, to_rgb
from vidstyle.core.frame import NEUTRAL, Floats, Frame
from vidstyle.core.resample import halve, resize_fast
from vidstyle.engine.step import State
from vidstyle.errors import VidstyleError, setting
from vidstyle.media.stills import write_picture
from vidstyle.media.write.staging import writing
from vidstyle.options import Options
from vidstyle.people.blend import weight_map
from vidstyle.people.track import Faces
from vidstyle.style.model import StyleModel

PATTERN = "explain-*.png"
CARE, REPAINTED, FACE = (255, 210, 0), (255, 0, 0), (0, 200, 255)
FULL_SPEED = 3.0  # pixels of quarter size a frame at which the flow's colour is saturated


def check_folder(folder: Path, inputs: list[Path], overwrite: bool) -> None:
    if folder.is_file():
        raise VidstyleError(f"{setting('explain')} needs a folder, and {folder} is a file")
    for earlier in folder.glob(PATTERN):
        if any(read.exists() and earlier.samefile(read) for read in inputs):
            raise VidstyleError(f"{setting('explain')} could replace the input {earlier}; choose another folder")
        if not overwrite:
            raise VidstyleError(f"{folder} already holds {earlier.name}; use {setting('overwrite')} or another folder")


def is_due(explained: list[Fraction], state: State) -> bool:
    """The first frame, the next in which gaps are repainted, and then one of those a second."""
    if state.canvas and state.canvas.unmatched is None:
        return False
    return len(explained) < 2 or state.painted.time - explained[-1] >= 1


def explain(folder: Path, state: State, style: StyleModel, options: Options, with_template: bool) -> None:
    scene, canvas = state.scene, state.canvas
    if scene is None or canvas is None:
        return
    draft, source = canvas.draft, to_rgb(Frame(*scene.half))
    pictures = _components(Components(halve(scene.half[0]).astype(np.float32), draft.shapes.astype(np.float32)))
    pictures |= {"draft": to_rgb(Frame(*draft.half)), "care": _tinted(source, draft.attention.care, CARE)}
    if scene.motion:
        pictures["flow"] = _flow(scene.motion.flow)
    if scene.motion and canvas.unmatched is not None:
        pictures["reuse"] = _tinted(source, canvas.unmatched.astype(np.float32), REPAINTED)
    if scene.faces and scene.faces.regions:
        pictures["faces"] = _faces(scene.source, scene.faces)
    named = {f"{float(scene.source.time):08.3f}s-{name}": picture for name, picture in pictures.items()}
    if with_template:
        named |= {
            f"template-{name}": picture for name, picture in _components(style.analysis(options).components).items()
        }
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, picture in named.items():
            write_picture(folder / PATTERN.replace("*", name), picture)


def _components(components: Components) -> dict[str, Pixels]:
    greys = {
        "draft": components.draft,
        "paint": NEUTRAL + 2 * components.paint(),
        "edge": 255 - 6 * np.hypot(*components.edge()),
    }
    return {name: np.dstack([np.clip(grey, 0, 255).astype(np.uint8)] * 3) for name, grey in greys.items()}


def _flow(flow: Floats) -> Pixels:
    """Hue is direction and saturation is speed."""
    speed, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1], angleInDegrees=True)
    colours = np.dstack([angle / 2, 255 * np.sqrt(np.minimum(speed / FULL_SPEED, 1)), np.full_like(speed, 255)])
    return resize_fast(cv2.cvtColor(colours.astype(np.uint8), cv2.COLOR_HSV2RGB), (2 * len(flow), 2 * flow.shape[1]))


def _faces(source: Frame, faces: Faces) -> Pixels:
    picture = _tinted(to_rgb(source)[..., :3], weight_map(faces.regions, source.y.shape, source.y.shape), FACE)
    for region in faces.regions:
        for x, y in () if region.landmarks is None else region.landmarks:
            cv2.circle(picture, (round(x), round(y)), int((region.box[2] - region.box[0]) / 400), (255, 255, 255), -1)
    return picture


def _tinted(picture: Pixels, weight: Floats, colour: tuple[int, int, int]) -> Pixels:
    weight = resize_fast(weight, picture.shape)
    return (picture + (np.array(colour, np.float32) - picture) * weight[..., None] * 0.45).astype(np.uint8)
