"""A print: flat shapes in the template's few inks, under a key line."""

from vidstyle.core.colour import colour_gap
from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Floats, Planes
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, Lanes, between, floor, lerp, soft_step, splat, store
from vidstyle.render.contours import line_at, slope_at
from vidstyle.render.materials import Materials
from vidstyle.render.surface import Surface, care_and_skin, clarity_at, drafted_at, paint_at
from vidstyle.render.underpainting import CHROMA, LUMA, PAD

RAGGED, GRAIN = 0.2, 1.1  # shares of the paint: in what chooses the ink, and on the paper
NEAR = 40.0  # squared levels within which inks are equally close
CUT = 0.25  # how much of a mix of inks is cut away at a crisp border
GRADED_BELOW = 0.5  # a slope; so slow a change of tone is wiped on the block, as in a sky
SKIN_STEP, SKIN_SHARPNESS, SKIN_COLOUR = 52.0, 7, 0.7  # levels between two of its flat tones; share of its own colour
CLEAR_SHADING = 0.35  # share of the draft on a face's features
LINE_WIDTH = 2.6  # dots
PRESSURE, CAREFUL_PRESSURE, SKIN_PRESSURE = 1.4, 1.8, 0.85  # anywhere; added where care is; on skin instead


@helper
def _inked(inks: Floats, luma: Lanes, cb: Lanes, cr: Lanes, crisp: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The nearest ink. Near the border between two it is a mix, which is narrow if `crisp` is 1."""
    nearest = splat(1e9)
    for ink in range(len(inks)):
        nearest = min(nearest, colour_gap(luma - inks[ink, 0], cb - inks[ink, 1], cr - inks[ink, 2]))
    total = new_luma = new_cb = new_cr = splat(0)
    for ink in range(len(inks)):
        ratio = (nearest + NEAR) / (colour_gap(luma - inks[ink, 0], cb - inks[ink, 1], cr - inks[ink, 2]) + NEAR)
        soft = ratio * ratio * ratio
        weight = lerp(soft, max(soft * (1 + CUT) - CUT, 0), crisp)
        total, new_luma = total + weight, new_luma + weight * inks[ink, 0]
        new_cb, new_cr = new_cb + weight * inks[ink, 1], new_cr + weight * inks[ink, 2]
    return new_luma / total, new_cb / total, new_cr / total


@helper
def _stepped(luma: Lanes) -> Lanes:
    steps = luma * (1 / SKIN_STEP)
    return (floor(steps) + soft_step((steps - floor(steps) - 0.5) * SKIN_SHARPNESS)) * SKIN_STEP


@kernel
def finish(surface: Surface, materials: Materials, first: int, end: int, painted: Planes) -> None:
    key, palette = materials.darkest, materials.palette
    for pair in range(2 * first, 2 * end, 2):
        for col in range(PAD, painted.shape[2] - PAD, LANES):
            care, skin = care_and_skin(surface, pair, col)
            cb = drafted_at(surface, CHROMA, pair, col) - NEUTRAL
            cr = drafted_at(surface, CHROMA, pair + 1, col) - NEUTRAL
            own, pressure = (
                max(skin * SKIN_COLOUR, 1 - palette),
                lerp(care * CAREFUL_PRESSURE + PRESSURE, SKIN_PRESSURE, skin),
            )
            for axis in range(2):
                row = pair + axis
                clarity, paint = clarity_at(surface, row, col) * CLEAR_SHADING, paint_at(surface, row, col)
                drafted = drafted_at(surface, LUMA, row, col) + paint * RAGGED
                crisp = min(slope_at(surface.contours, row, col) * (1 / GRADED_BELOW) + care, 1)
                luma, new_cb, new_cr = _inked(materials.inks, drafted, cb * palette, cr * palette, crisp)
                luma = lerp(lerp(luma, _stepped(drafted), skin), drafted, clarity) + paint * GRAIN
                chroma = lerp(new_cr, cr, own) if axis else lerp(new_cb, cb, own)
                line = line_at(surface.contours, row, col, pressure, LINE_WIDTH) * (1 - 2 * clarity)
                store(painted, (LUMA, row, col), between(lerp(luma, key[0], line), BLACK, WHITE))
                store(painted, (CHROMA, row, col), lerp(chroma, key[1 + axis], line) + NEUTRAL)
