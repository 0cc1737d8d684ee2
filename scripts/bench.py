"""Print the figures that docs/speed.md and docs/look.md quote: `python scripts/bench.py [SECTION ...]`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import joins, parts, quality, speed
from benchmarks.footage import SHARED, Footage

from vidstyle.core.cores import CORES

MODELS = {"VIDSTYLE_FACE_MODEL": "face_landmarker.task", "VIDSTYLE_PERSON_MODEL": "selfie_segmentation.tflite"}
SECTIONS = {
    "core": speed.core,
    "wide": speed.wide,
    "stills": speed.stills,
    "start": speed.start,
    "fast": speed.fast,
    "options": speed.options,
    "long": speed.long,
    "joins": joins.joins,
    "parts": parts.parts,
    "quality": quality.pairings,
    "held-out": quality.held_out,
}


def main() -> None:
    chosen = sys.argv[1:] or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"no such section: {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    os.environ["VIDSTYLE_OFFLINE"] = "1"
    for variable, name in MODELS.items():
        if (model := SHARED / "models" / name).exists():
            os.environ.setdefault(variable, str(model))
    print(f"{CORES} cores; {'reference' if SHARED.exists() else 'generated'} footage")
    with TemporaryDirectory() as folder:
        footage = Footage(Path(folder))
        speed.warm_up(footage)
        for name in chosen:
            print(f"\n## {name}", flush=True)
            SECTIONS[name](footage)


if __name__ == "__main__":
    main()
