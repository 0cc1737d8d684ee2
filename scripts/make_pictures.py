"""Paint the pictures in the README and the docs, from samples/."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from benchmarks.footage import Picture, pictures
from contact_sheets import sheet
from PIL import Image

from vidstyle import Style, stylize_image, stylize_video
from vidstyle.engine import repaint

ROOT = Path(__file__).resolve().parents[1]
SAMPLES, PICTURES = ROOT / "samples", ROOT / "docs" / "pictures"


def save(name: str, panels: dict[str, Picture], columns: int = 3) -> None:
    sheet(panels, columns).save(PICTURES / f"{name}.jpg", quality=82)


def without_paint(style: Style) -> AbstractContextManager[Any]:
    """Strokes still carry the draft, but none of the template's texture."""
    analysis = style.analysis("default")
    blank = {step: np.full_like(texture, 128) for step, texture in analysis.textures.items()}
    bare = replace(analysis, textures=blank, tints=np.full_like(analysis.tints, 128), accents=0 * analysis.accents)
    return patch.object(style, "analysis", lambda preset: bare)


def without_edge() -> AbstractContextManager[Any]:
    return patch.object(repaint, "transfer_edge", lambda source, *_: np.zeros_like(source.draft[0]))


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    still, frame = np.asarray(Image.open(SAMPLES / "still.jpg")), next(pictures(SAMPLES / "clip.mp4"))
    oil, watercolor = Style("oil"), Style("watercolor")

    def each(name: str, values: tuple[Any, ...], source: Picture = still, style: Style = oil) -> None:
        option = name.replace("-", "_")
        save(name, {f"--{name} {value}": stylize_image(source, style, **{option: value}) for value in values})

    stylize_video(
        SAMPLES / "still.jpg", PICTURES / "before-after.jpg", "oil", stroke_size=1.5, compare=True, overwrite=True
    )
    save("templates", {name: stylize_image(frame, name) for name in ("watercolor", "oil", "pastel")})
    each("stroke-size", (1, 2, 3.5))
    each("palette", (0, 0.5, 1), frame, watercolor)
    each("strength", (0.3, 0.6, 1))
    each("keep-faces", (0, 0.75, 1))
    save("modes", {"full": stylize_image(frame, watercolor), "--fast": stylize_image(frame, watercolor, fast=True)}, 2)
    save(
        "preset",
        {
            "--preset paper": stylize_image(still, oil, preset="paper"),
            "--fast --preset paper": stylize_image(still, oil, preset="paper", fast=True),
        },
        2,
    )

    with TemporaryDirectory() as folder:
        rows, cols = np.mgrid[: still.shape[0], : still.shape[1]]
        mask = np.where(np.hypot(rows - 130, cols - 225) > 130, np.uint8(255), np.uint8(0))
        Image.fromarray(mask).save(path := Path(folder) / "mask.png")
        save("mask", {"the mask": mask, "--mask": stylize_image(still, oil, mask=path)}, 2)
        stylize_video(SAMPLES / "clip.mp4", Path(folder) / "out.mp4", oil, end=0.3, explain=folder, quiet=True)
        last = {path.stem.split("-")[-1]: path for path in sorted(Path(folder).glob("explain-0*.png"))}
        panels = {
            name: Image.open(last[name]).resize((480, 270)) for name in ("draft", "paint", "edge", "flow", "reuse")
        }
        save("explain", {name: np.asarray(panel) for name, panel in panels.items()})

    def detail() -> Picture:
        return np.asarray(Image.fromarray(stylize_image(still, watercolor, stroke_size=3)).crop((40, 130, 424, 510)))

    stages = {"default": detail()}
    with without_paint(watercolor):
        stages["without paint"] = detail()
        with without_edge():
            neither = detail()
    with without_edge():
        stages["without edge"] = detail()
    save("stages", stages | {"without either": neither}, 4)


if __name__ == "__main__":
    main()
