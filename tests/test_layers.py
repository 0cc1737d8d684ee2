"""Imports point down the list in docs/architecture.md, and never in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "vidstyle"
ENTRIES = ["__main__", "cli", "api"]
FOLDERS = ["preview", "jobs", "media", "engine", "render", "strokes", "style", "people", "motion", "tbvq"]
ORDER = [*ENTRIES, *FOLDERS, "transfer", "components", "core", "options", "errors"]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}


def imported(path):
    """Those inside functions and under TYPE_CHECKING too."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return names


IMPORTS = {name: imported(path) for name, path in MODULES.items()}


def depth(module):
    return ORDER.index(module.split(".")[1])


def test_no_import_points_upward():
    pairs = [(module, other) for module, others in IMPORTS.items() for other in others & MODULES.keys()]
    assert [(module, other) for module, other in pairs if depth(other) < depth(module)] == []
    assert [pair for pair in pairs if ".media.read." in pair[0] and ".media.write." in pair[1]] == []


def test_no_import_goes_in_a_circle():
    graph = {module: others & MODULES.keys() for module, others in IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_media_knows_pyav():
    users = {module.split(".")[1] for module, others in IMPORTS.items() if "av" in {n.split(".")[0] for n in others}}
    assert users == {"media"}
