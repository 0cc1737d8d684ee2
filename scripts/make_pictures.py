"""Paint the pictures in the README and the docs, from samples/."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from benchmarks.footage import Picture, pictures
from contact_sheets import sheet
from PIL import Image
from stages import without

from vidstyle import Style, stylize, stylize_image, stylize_video
from vidstyle.options import MEDIA, TEMPLATES

ROOT = Path(__file__).resolve().parents[1]
SAMPLES, PICTURES = ROOT / "samples", ROOT / "docs" / "pictures"
ANIMATED = "watercolor", "oil", "pencil"
FPS, ANIMATED_FRAMES = 24, 48


def save(name: str, panels: dict[str, Picture], columns: int = 3) -> None:
    sheet(panels, columns).save(PICTURES / f"{name}.jpg", quality=85)


def resized(picture: Picture, size: tuple[int, int]) -> Picture:
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))


def animation() -> None:
    """The sample clip in three styles, at half its frame rate."""
    source = [resized(rgb, (1280, 720)) for rgb in islice(pictures(SAMPLES / "clip.mp4"), ANIMATED_FRAMES)]
    clips = {"source": source} | {name: stylize(source, name, fps=FPS) for name in ANIMATED}
    small = {name: [resized(rgb, (400, 225)) for rgb in islice(clip, 0, None, 2)] for name, clip in clips.items()}
    first, *rest = (sheet(dict(zip(small, panels, strict=True)), 2) for panels in zip(*small.values(), strict=True))
    first.save(PICTURES / "animation.webp", save_all=True, append_images=rest, duration=2000 // FPS, quality=50)


def gallery(still: Picture) -> None:
    painted = {"source": still} | {name: stylize_image(still, name) for name in TEMPLATES}
    save("gallery", {name: resized(rgb, (400, 400)) for name, rgb in painted.items()}, 4)
    templates = {name: Image.open(ROOT / "vidstyle" / "templates" / f"{name}.jpg") for name in TEMPLATES}
    save("templates", {name: resized(np.asarray(image), (384, 270)) for name, image in templates.items()}, 4)


def controls(still: Picture) -> None:
    oil, watercolor = Style("oil"), Style("watercolor")

    def each(name: str, values: tuple[Any, ...], style: Style = oil) -> None:
        option = name.replace("-", "_")
        painted = {f"--{name} {value}": stylize_image(still, style, **{option: value}) for value in values}
        save(name, {label: resized(rgb, (400, 400)) for label, rgb in painted.items()}, len(values))

    each("medium", MEDIA[1:], watercolor)
    each("stroke-size", (0.6, 1, 2))
    each("palette", (0, 0.5, "auto", 1))
    each("strength", (0.3, 0.6, 1))
    each("keep-faces", (0, 0.75, 1))


def modes(frame: Picture) -> None:
    def pair(name: str, template: str, **options: str) -> None:
        flags = "".join(f" --{option} {value}" for option, value in options.items())
        painted = {
            ("--fast" if fast else "full") + flags: stylize_image(frame, template, fast=fast, **options)
            for fast in (False, True)
        }
        save(name, {label: resized(rgb, (768, 432)) for label, rgb in painted.items()}, 2)

    pair("modes", "watercolor")
    pair("preset", "oil", preset="paper")


def masked(still: Picture) -> None:
    rows, cols = np.mgrid[: still.shape[0], : still.shape[1]] / len(still)
    mask = np.where(np.hypot(rows - 0.25, cols - 0.44) > 0.25, np.uint8(255), np.uint8(0))
    panels = {"the mask": mask, "--mask": stylize_image(still, "oil", mask=mask)}
    save("mask", {name: resized(rgb, (400, 400)) for name, rgb in panels.items()}, 2)


def explained() -> None:
    with TemporaryDirectory() as folder:
        stylize_video(SAMPLES / "clip.mp4", Path(folder) / "out.mp4", "oil", end=0.3, explain=folder, quiet=True)
        last = {path.stem.split("-")[-1]: path for path in sorted(Path(folder).glob("explain-0*.png"))}
        names = "draft", "paint", "edge", "care", "flow", "reuse"
        save("explain", {name: resized(np.asarray(Image.open(last[name])), (480, 270)) for name in names})


def stages(still: Picture) -> None:
    """Each in a style that shows it, at full size."""
    styles = {"draft": "woodblock", "MRF": "pastel", "quilting": "ink", "edge": "oil"}
    detail = np.s_[380:780, 20:420]
    panels = {name: stylize_image(still, name)[detail] for name in styles.values()}
    for stage, name in styles.items():
        with without(stage):
            panels[f"without the {stage}"] = stylize_image(still, name)[detail]
    save("stages", panels, len(styles))


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    # Enlarged to the area of 720p, since marks stop shrinking with the frame below 360p.
    still = resized(np.asarray(Image.open(SAMPLES / "still.jpg")), (960, 960))
    animation()
    gallery(still)
    controls(still)
    modes(resized(next(pictures(SAMPLES / "clip.mp4")), (1280, 720)))
    masked(still)
    explained()
    stages(still)


if __name__ == "__main__":
    main()
