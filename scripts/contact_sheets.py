"""Pictures to judge the look by: every template on every still, and neighbouring frames of every clip.

python scripts/contact_sheets.py MEDIA OUT, where MEDIA has the folders templates, stills and clips.
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np
from benchmarks.footage import Picture, pictures
from PIL import Image, ImageDraw, ImageOps

from vidstyle import Style, stylize, stylize_image

LARGEST = 1280, 960
STRIP_FRAMES, MAX_FRAMES = 4, 120


def sheet(panels: dict[str, Picture], columns: int) -> Image.Image:
    """The panels in rows, each with its name in the corner."""
    height, width = np.max([panel.shape[:2] for panel in panels.values()], axis=0)
    page = Image.new("RGB", (columns * width, -(-len(panels) // columns) * height), "white")
    for index, (name, panel) in enumerate(panels.items()):
        left, top = index % columns * width, index // columns * height
        page.paste(Image.fromarray(panel), (left, top))
        ImageDraw.Draw(page).text((left + 8, top + 5), name, "white", font_size=17, stroke_width=2, stroke_fill="black")
    return page


def strip(clip: Path, style: Style) -> Image.Image:
    """The first and last frames, and those around the largest change."""
    frames = list(islice(pictures(clip), MAX_FRAMES))
    painted = list(stylize(frames, style))
    small = np.array([frame[::8, ::8] for frame in frames], np.int16)
    first = max(1, int(np.abs(np.diff(small, axis=0)).mean(axis=(1, 2, 3)).argmax()) - 1)
    chosen = [0, *range(first, min(first + STRIP_FRAMES, len(frames))), len(frames) - 1]
    return sheet({f"frame {index}": painted[index] for index in chosen}, 3)


def main(media: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    styles = {path.stem: Style(path) for path in sorted((media / "templates").iterdir())}
    for path in sorted((media / "stills").iterdir()):
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        photo.thumbnail(LARGEST)
        panels = {name: stylize_image(np.asarray(photo), style) for name, style in styles.items()}
        sheet({"source": np.asarray(photo)} | panels, 4).save(out / f"{path.stem}.jpg", quality=92)
    for index, path in enumerate(sorted((media / "clips").iterdir())):
        name = list(styles)[index % len(styles)]
        strip(path, styles[name]).save(out / f"{path.stem}-{name}.jpg", quality=92)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
