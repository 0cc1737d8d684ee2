"""The scorecard's figures for the first 60 frames of six pairings, lossless and with face work off."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from statistics import mean

import av

from benchmarks.footage import PAIRINGS, SHARED, Footage, template
from benchmarks.timing import run

FRAMES = 60
FIGURES = "texture", "content", "extra flicker", "ghosts", "grain"


def scorecard(footage: Footage) -> None:
    if not SHARED.exists():
        print("skipped: the scorecard and its media are not beside the checkout")
        return
    with ThreadPoolExecutor(2) as pool:
        cards = dict(zip(PAIRINGS, pool.map(lambda name: _score(footage, name), PAIRINGS), strict=True))
    cards["mean"] = {figure: mean(card[figure] for card in cards.values()) for figure in FIGURES}
    print(f"{'':22}", *(f"{figure:>14}" for figure in FIGURES))
    for name, card in cards.items():
        print(f"{name:22}", *(f"{card[figure]:14.3f}" for figure in FIGURES))


def _score(footage: Footage, name: str) -> dict[str, float]:
    (folder := footage.folder / name).mkdir(exist_ok=True)
    source, painted = folder / "source.mkv", folder / "painted.mkv"
    with av.open(footage.clip(name)) as clip:
        first, *_, next_one = (frame.time for frame in islice(clip.decode(video=0), FRAMES + 1))
    common = "-t", template(name), "--codec", "ffv1", "--keep-faces", 0, "--end", round(next_one - first - 0.002, 4)
    run(folder, footage.clip(name), source, *common, "--strength", 0)
    run(folder, footage.clip(name), painted, *common)
    card = json.loads(
        subprocess.check_output([sys.executable, SHARED / "scorecard.py", source, painted, template(name)])
    )
    return card | {"extra flicker": card["flicker"] - card["source_flicker"]}
