"""The cache of compiled kernels, on a copy of the package with a kernel of the test's own; and the count of cores."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vidstyle
from vidstyle.core.cores import usable_cores

SOURCES = {
    "factor": "FACTOR = 2",
    "scale": "from vidstyle.core.kernels import helper\nfrom vidstyle.factor import FACTOR\n"
    "@helper\ndef scaled(x):\n    return FACTOR * x",
    "outer": "from vidstyle import (\n    scale,\n)\nfrom vidstyle.core.kernels import kernel\n"
    "@kernel\ndef answer(x):\n    return scale.scaled(x)",
}
ASK = (
    "from vidstyle.outer import answer; from vidstyle.core.kernels import compiled;"
    "print(compiled(), answer(10), len(answer.stats.cache_hits))"
)


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "vidstyle"
    shutil.copytree(Path(vidstyle.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "templates"))
    for name, text in SOURCES.items():
        (copy / f"{name}.py").write_text(text)
    return copy


def ask(package, before="", **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", before + ASK]
    result = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert result.stderr == ""
    return result.stdout.strip()


def test_a_change_to_anything_that_a_kernel_imports_compiles_it_again_and_no_other_change_does(package):
    assert ask(package) == "False 20 0"
    (package / "cli.py").write_text("")
    assert ask(package) == "True 20 1"
    (package / "factor.py").write_text("FACTOR = 3")
    assert ask(package) == "False 30 0"
    assert len(list(package.rglob("*.nbc"))) == 1


def test_a_full_cache_neither_ends_the_run_nor_revives_old_code(package):
    assert ask(package) == "False 20 0"
    (package / "factor.py").write_text("FACTOR = 3")
    room_for_the_index_only = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000));"
    assert ask(package, room_for_the_index_only) == "False 30 0"
    assert ask(package) == "False 30 0"


def test_a_damaged_cache_is_replaced(package):
    ask(package)
    for file in package.rglob("*.nb?"):
        file.write_bytes(b"")
    assert ask(package).endswith("20 0")
    assert ask(package) == "True 20 1"


def test_kernels_run_with_nowhere_to_keep_them(package):
    (package / "__pycache__").write_text("in the way")
    assert ask(package, HOME=os.devnull, XDG_CACHE_HOME=os.devnull) == "False 20 0"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "6400000 100000"}, 8),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 100000"}, 1),
        ("3:cpu,cpuacct:/docker/1", {"cpu,cpuacct/cpu.cfs_quota_us": "200", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 2),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ("", {}, 8),
    ],
)
def test_cores_are_limited_by_affinity_and_by_quota(tmp_path, monkeypatch, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    for name, text in (
        {f"sys/fs/cgroup/{n}": text for n, text in files.items()} | {"proc/self/cgroup": groups}
    ).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == cores
