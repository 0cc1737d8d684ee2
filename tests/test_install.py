"""The wheel holds all that the command needs, and runs away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from skimage import data

from vidstyle.options import TEMPLATES

CHECKOUT = Path(__file__).resolve().parent.parent
FRAMES = 3


def run(*command: str | Path, cwd: Path, site: Path | None = None) -> str:
    environment = os.environ | ({"PYTHONPATH": str(site)} if site else {})
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder that the wheel was installed into. It is built from a copy, because building litters the tree."""
    root = tmp_path_factory.mktemp("install")
    source = root / "source"
    shutil.copytree(CHECKOUT / "vidstyle", source / "vidstyle", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, source)
    pip, offline = (sys.executable, "-m", "pip"), ("--no-deps", "--no-index")
    run(*pip, "wheel", *offline, "--no-build-isolation", source, cwd=root)
    (wheel,) = root.glob("vidstyle-*.whl")
    run(*pip, "install", *offline, "--target", root / "site", wheel, cwd=root)
    return root / "site"


def write_pan(target: Path) -> None:
    photo = data.coffee()[::3, ::3]
    with av.open(str(target), "w") as container:
        stream = container.add_stream("libx264", rate=24)
        stream.codec_context.width, stream.codec_context.height = 160, 120
        for shift in range(FRAMES):
            view = np.ascontiguousarray(photo[:120, shift : shift + 160])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(view, format="rgb24")))
        container.mux(stream.encode())


def read_luma(path: Path) -> np.ndarray:
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)], float)


def test_every_module_and_template_ships(site: Path) -> None:
    def modules(root: Path) -> set[Path]:
        return {path.relative_to(root) for path in (root / "vidstyle").rglob("*.py")}

    assert modules(site) == modules(CHECKOUT)
    assert {path.stem for path in (site / "vidstyle" / "templates").glob("*.jpg")} == set(TEMPLATES)


def test_the_installed_command_paints_with_a_built_in_template(site: Path, tmp_path: Path) -> None:
    # An editable install shares this interpreter, and must not be the one that answers.
    imported = run(sys.executable, "-c", "import vidstyle; print(vidstyle.__file__)", cwd=tmp_path, site=site)
    assert Path(imported.strip()).is_relative_to(site)

    write_pan(tmp_path / "in.mp4")
    run(site / "bin" / "vidstyle", "in.mp4", "out.mp4", "--template", "watercolor", cwd=tmp_path, site=site)

    source, painted = read_luma(tmp_path / "in.mp4"), read_luma(tmp_path / "out.mp4")
    assert painted.shape == source.shape == (FRAMES, 120, 160)
    assert np.abs(painted - source).mean() > 3
    assert np.corrcoef(painted.ravel(), source.ravel())[0, 1] > 0.6
