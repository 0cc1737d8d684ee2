"""Paint the built-in templates. Nothing is sampled from any picture: a seed decides every stroke."""

import argparse
import io
from pathlib import Path

import numpy as np
from painters import coast, estuary, gorge, harbour, harvest, lake, still_life
from PIL import Image

PAINTERS = {
    "watercolor": lake.paint,
    "oil": harvest.paint,
    "pastel": estuary.paint,
    "pencil": still_life.paint,
    "ink": gorge.paint,
    "pointillism": harbour.paint,
    "woodblock": coast.paint,
}
TEMPLATES = Path(__file__).resolve().parent.parent / "vidstyle" / "templates"
SEED = 7
MAX_BYTES = 600_000


def paint_template(name: str) -> Image.Image:
    picture = PAINTERS[name](np.random.default_rng(SEED))
    return Image.fromarray(np.rint(255 * np.clip(picture, 0, 1)).astype(np.uint8))


def encode(picture: Image.Image) -> bytes:
    """The best JPEG that fits. Chroma is kept whole, because the engine learns colour grain from it."""
    for quality in range(93, 79, -1):
        jpeg = io.BytesIO()
        picture.save(jpeg, "JPEG", quality=quality, subsampling="4:4:4", optimize=True)
        if jpeg.tell() < MAX_BYTES:
            return jpeg.getvalue()
    raise ValueError(f"the painting does not fit in {MAX_BYTES} bytes at a quality that keeps its grain")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PAINTERS, help="paint just this one")
    parser.add_argument("--into", type=Path, default=TEMPLATES, help="the folder to write to")
    arguments = parser.parse_args()
    arguments.into.mkdir(parents=True, exist_ok=True)
    for name in [arguments.only] if arguments.only else PAINTERS:
        target = arguments.into / f"{name}.jpg"
        target.write_bytes(encode(paint_template(name)))
        print(target)


if __name__ == "__main__":
    main()
