import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow
from scipy.sparse.linalg import spsolve

from vidstyle.components.decompose import Components
from vidstyle.transfer.belief import LABELS, propagate
from vidstyle.transfer.dictionary import Dictionary
from vidstyle.transfer.edge import Edgework, transfer_edge
from vidstyle.transfer.mincut import FREE, NEW, OLD, minimum_cut
from vidstyle.transfer.mrf import Field, choose
from vidstyle.transfer.poisson import reconstruct
from vidstyle.transfer.quilt import UNOWNED, quilt
from vidstyle.transfer.recipe import RECIPES


@pytest.mark.parametrize("seed", range(5))
def test_belief_propagation_equals_exhaustive_search_on_a_chain(seed):
    rng = np.random.default_rng(seed)
    unary, pairwise = rng.random((4, LABELS), np.float32), rng.random((3, LABELS, LABELS), np.float32)
    every = np.array(list(itertools.product(range(LABELS), repeat=4)))
    energy = unary[range(4), every].sum(axis=1) + pairwise[range(3), every[:, :-1], every[:, 1:]].sum(axis=1)
    links = np.array([[0, 1], [1, 2], [2, 3]], np.int32)
    assert propagate(unary, links, pairwise).tolist() == every[energy.argmin()].tolist()


@pytest.mark.parametrize("upright", [False, True])
def test_a_neighbour_decides_a_patch_that_the_target_leaves_open(upright):
    """Patches are windows along a strip, so only the next window agrees with one over their overlap."""
    rng = np.random.default_rng(0)
    strip = rng.normal(size=(8, 6 * LABELS + 2)).astype(np.float32)
    patches = np.stack([strip[:, 6 * index : 6 * index + 8] for index in range(LABELS)])
    patches = np.ascontiguousarray(patches.swapaxes(1, 2) if upright else patches)[:, None]
    dictionary = Dictionary.of(patches[None], np.zeros((LABELS, 0), np.float32))
    along, zeros = np.arange(4), np.zeros(4, np.intp)
    weights = np.zeros((4, 8, 8), np.float32)
    weights[0] = 1
    place = (along, zeros) if upright else (zeros, along)
    field = Field(*place, 6, patches[[5] * 4], weights, np.zeros((4, 0), np.float32), zeros)
    assert choose(field, dictionary, 5.0, 0.0, rng).tolist() == [5, 6, 7, 8]


@pytest.mark.parametrize("seed", range(20))
def test_the_cut_costs_what_a_library_max_flow_says(seed):
    rng, size = np.random.default_rng(seed), 12
    mismatch = rng.integers(0, 50, size * size).astype(np.float32)
    sides = np.where(rng.random((size, size)) < 0.3, NEW, OLD).astype(np.uint8)
    sides[1:-1, 1:-1] = np.where(rng.random((size - 2, size - 2)) < 0.08, NEW, FREE)
    sides = sides.ravel()
    index = np.arange(size * size).reshape(size, size)
    a = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    b = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    open_ = (sides[a] == FREE) | (sides[b] == FREE)
    a, b = a[open_], b[open_]
    weights = (mismatch[a] + mismatch[b]).astype(np.int32)
    source, sink = size * size, size * size + 1
    node = np.select([sides == OLD, sides == NEW], [source, sink], index.ravel())
    graph = sparse.csr_array((weights, (node[a], node[b])), shape=(sink + 1, sink + 1))

    minimum_cut(mismatch, sides, size, np.empty((size * size, 4), np.float32), np.empty((2, size * size), np.int32))
    assert FREE not in sides
    assert weights[sides[a] != sides[b]].sum() == maximum_flow(graph + graph.T, source, sink).flow_value


def test_quilting_puts_the_seam_where_the_patches_agree():
    patches = np.stack([np.zeros((1, 12, 12), np.float32), np.ones((1, 12, 12), np.float32)])
    patches[1, 0, :, 2:4] = 0
    canvas, owners = np.zeros((1, 12, 18), np.float32), np.full((12, 18), UNOWNED, np.int32)
    quilt(canvas, owners, patches, np.array([[0, 0], [0, 6]]))
    assert owners[6].tolist() == [0] * 9 + [1] * 9


@pytest.mark.parametrize("screening", [0.01, 0.3])
def test_reconstruction_equals_a_sparse_solve_of_eq_10(screening):
    shape = 23, 31
    change = np.random.default_rng(0).normal(0, 5, (2, *shape)).astype(np.float32)

    def forward(length):
        return sparse.diags_array([1.0] * (length - 1) + [0]) @ (
            sparse.eye_array(length, k=1) - sparse.eye_array(length)
        )

    across = sparse.kron(sparse.eye_array(shape[0]), forward(shape[1]))
    gradient = sparse.vstack([across, sparse.kron(forward(shape[0]), sparse.eye_array(shape[1]))])
    system = gradient.T @ gradient + screening * sparse.eye_array(change[0].size)
    exact = spsolve(system.tocsc(), gradient.T @ change.ravel())
    np.testing.assert_allclose(reconstruct(change, screening).ravel(), exact, atol=0.01)


def test_a_soft_edged_template_softens_an_edge_and_leaves_the_rest_alone():
    recipe, cols = RECIPES["paper"], np.arange(288, dtype=np.float32)
    soft = np.tile(60 + 60 * np.clip((cols % 48 - 20) / 6, 0, 1) + 60 * (cols // 48), (128, 1))
    draft = np.tile(np.where(cols < 100, np.float32(80), np.float32(140)), (128, 1))
    edgework = Edgework.of(Components(soft, soft), recipe)
    change = transfer_edge(draft, np.ones(draft.shape, bool), edgework, recipe, np.random.default_rng(0))
    assert np.diff(draft[64] + change[64]).max() < 20
    assert np.abs(change[:, 200:]).max() < 0.1
    assert not transfer_edge(draft, np.tile(cols > 200, (128, 1)), edgework, recipe, np.random.default_rng(0)).any()
