"""The stages of the method as pictures, for `--explain`."""

from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from vidstyle.components.decompose import Components, decompose
from vidstyle.core.colour import Pixels, to_rgb
from vidstyle.core.frame import NEUTRAL, Floats, Frame
from vidstyle.core.layout import TILE, Layout, runs_of
from vidstyle.core.resample import resize_fast
from vidstyle.engine.repaint import Unmatched
from vidstyle.engine.step import State
from vidstyle.errors import VidstyleError
from vidstyle.media.stills import write_picture
from vidstyle.media.write.staging import writing
from vidstyle.options import Options
from vidstyle.people.blend import weight_map
from vidstyle.people.track import Faces
from vidstyle.style.model import StyleModel

PATTERN = "explain-*.png"
REDRAFTED, REPAINTED, FACE = (255, 210, 0), (255, 0, 0), (0, 200, 255)
FULL_SPEED = 3.0  # grid pixels a frame at which the flow's colour is saturated


def check_folder(folder: Path, inputs: list[Path], overwrite: bool) -> None:
    if folder.is_file():
        raise VidstyleError(f"--explain needs a folder, and {folder} is a file")
    for earlier in folder.glob(PATTERN):
        if any(read.exists() and earlier.samefile(read) for read in inputs):
            raise VidstyleError(f"--explain could replace the input {earlier}; choose another folder")
        if not overwrite:
            raise VidstyleError(f"{folder} already holds {earlier.name}; use --overwrite or another folder")


def is_due(explained: list[Fraction], state: State) -> bool:
    """The first frame, the next that has tiles analysed, and then one of those a second."""
    if state.canvas and not state.canvas.unmatched:
        return False
    return len(explained) < 2 or state.painted.time - explained[-1] >= 1


def explain(folder: Path, state: State, style: StyleModel, options: Options, with_template: bool) -> None:
    scene, analysis = state.scene, style.analysis(options.preset)
    if scene is None:
        return
    source = decompose(scene.sheet, runs_of(scene.layout.all_tiles()), analysis.coarseness)
    pictures = _components(source, scene.layout)
    if scene.motion:
        pictures["flow"] = _flow(scene.motion.flow)
    if scene.motion and state.canvas and state.canvas.unmatched:
        pictures["reuse"] = _reuse(scene.source, scene.layout, state.canvas.unmatched)
    if scene.faces and scene.faces.regions:
        pictures["faces"] = _faces(scene.source, scene.faces)
    named = {f"{float(scene.source.time):08.3f}s-{name}": picture for name, picture in pictures.items()}
    if with_template:
        height, width = analysis.draft.shape
        template = _components(analysis.components, Layout(width, height, 1.0))
        named |= {f"template-{name}": picture for name, picture in template.items()}
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, picture in named.items():
            write_picture(folder / PATTERN.replace("*", name), picture)


def _components(components: Components, layout: Layout) -> dict[str, Pixels]:
    draft = [cv2.convertScaleAbs(plane[layout.inside]) for plane in components.draft]
    greys = {"paint": NEUTRAL + 2 * components.paint(), "edge": 255 - 6 * np.hypot(*components.edge())}
    pictures = {
        name: np.dstack([np.clip(grey[layout.inside], 0, 255).astype(np.uint8)] * 3) for name, grey in greys.items()
    }
    return pictures | {"draft": to_rgb(Frame(draft[0], draft[1], draft[2]))}


def _flow(flow: Floats) -> Pixels:
    """Hue is direction and saturation is speed."""
    speed, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1], angleInDegrees=True)
    colours = np.dstack([angle / 2, 255 * np.sqrt(np.minimum(speed / FULL_SPEED, 1)), np.full_like(speed, 255)])
    return resize_fast(cv2.cvtColor(colours.astype(np.uint8), cv2.COLOR_HSV2RGB), (2 * len(flow), 2 * flow.shape[1]))


def _reuse(source: Frame, layout: Layout, unmatched: Unmatched) -> Pixels:
    picture = resize_fast(to_rgb(source)[..., :3], layout.inner)
    for tiles, colour in (unmatched.redrafted & ~unmatched.repainted, REDRAFTED), (unmatched.repainted, REPAINTED):
        picture = _tinted(picture, np.kron(tiles, np.ones((TILE, TILE))).astype(np.float32)[layout.inside], colour)
    return picture


def _faces(source: Frame, faces: Faces) -> Pixels:
    picture = _tinted(to_rgb(source)[..., :3], weight_map(faces.regions, source.y.shape, source.y.shape), FACE)
    for region in faces.regions:
        for x, y in () if region.landmarks is None else region.landmarks:
            cv2.circle(picture, (round(x), round(y)), int((region.box[2] - region.box[0]) / 400), (255, 255, 255), -1)
    return picture


def _tinted(picture: Pixels, weight: Floats, colour: tuple[int, int, int]) -> Pixels:
    return (picture + (np.array(colour, np.float32) - picture) * weight[..., None] * 0.45).astype(np.uint8)
