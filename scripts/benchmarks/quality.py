"""The judges' figures for the first 60 frames of each pairing, lossless and at the default settings."""

import json
import os
import subprocess
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import mean

import av
from PIL import Image

from benchmarks.footage import SHARED, Footage, pictures, shared
from benchmarks.timing import run

FRAMES = 60
Pairing = tuple[str, str]

# Templates that were set aside while the look was designed.
HELD_OUT = [
    ("juggle_720p", "ink_shitao_mountain_album_leaf"),
    ("dog_playing_720p", "oil_monet_stacks_of_wheat"),
    ("waves_surf", "oil_vangogh_rhone"),
    ("face_man_smile", "pastel_wyspianski_motherhood"),
    ("cups_occlusion_720p", "watercolor_homer_autumn"),
    ("vtest_static_people", "watercolor_turner_piazzetta"),
    ("dog_playing_720p", "woodblock_hiroshige_plum_park"),
    ("tos_push_in", "abstract_mondrian_composition"),
]


def pairings(footage: Footage) -> None:
    if SHARED.exists():
        lines = (SHARED / "pairings.tsv").read_text().splitlines()
        _table(footage, [(Path(clip).stem, Path(template).stem) for clip, template in map(str.split, lines)])
    else:
        print("skipped: the judges and their media are not beside the checkout")


def held_out(footage: Footage) -> None:
    if SHARED.exists():
        _table(footage, HELD_OUT)


def _table(footage: Footage, rows: list[Pairing]) -> None:
    with ThreadPoolExecutor(2) as pool:
        cards = list(pool.map(lambda row: _score(footage, *row), rows))
    # This judge needs PyTorch, which is kept out of the project's environment.
    if python := os.environ.get("MEDIUM_PYTHON"):
        files = [path for _, name in rows for path in (footage.folder / name / "last.png", shared("templates", name))]
        for card, verdict in zip(cards, _judged("medium", *files, python=python), strict=True):
            card["medium"] = verdict["medium"]
    means = {figure: mean(card[figure] for card in cards) for figure in cards[0]}
    print(f"{'':64}", *(f"{figure:>9}" for figure in means))
    for (clip, name), card in zip([*rows, ("mean", "")], [*cards, means], strict=True):
        print(f"{clip:22}{name:42}", *(f"{value:9.3f}" for value in card.values()))


def _score(footage: Footage, clip: str, name: str) -> dict[str, float]:
    (folder := footage.folder / name).mkdir(exist_ok=True)
    source, painted, template = folder / "source.mkv", folder / "painted.mkv", shared("templates", name)
    with av.open(footage.clip(clip)) as opened:
        times = [frame.time for frame in islice(opened.decode(video=0), FRAMES + 1)]
    end = ("--end", round(times[-1] - times[0] - 0.002, 4)) if len(times) > FRAMES else ()
    run(folder, footage.clip(clip), source, "-t", template, "--codec", "ffv1", *end, "--strength", 0)
    run(folder, footage.clip(clip), painted, "-t", template, "--codec", "ffv1", *end)
    Image.fromarray(deque(pictures(painted), 1)[0]).save(folder / "last.png", compress_level=1)
    (likeness,), (motion,) = (_judged(judge, source, painted, template) for judge in ("likeness", "scorecard"))
    return likeness | {"flicker": motion["flicker"] - motion["source_flicker"]}


def _judged(judge: str, *files: Path | None, python: str = sys.executable) -> list[dict[str, float]]:
    verdicts = subprocess.check_output([python, SHARED / f"{judge}.py", *map(str, files)])
    return [json.loads(line) for line in verdicts.splitlines()]
