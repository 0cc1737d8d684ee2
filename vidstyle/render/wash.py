"""Watercolour: glazes on bare paper, whose edges and density take the shapes of the template's brush."""

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Planes
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, Lanes, between, lerp, soft_step, splat, store
from vidstyle.render.contours import line_at
from vidstyle.render.glazes import bloom, drifts_at, glazed
from vidstyle.render.materials import Materials
from vidstyle.render.surface import Surface, care_and_skin, chroma_at, clarity_at, drafted_at, paint_at
from vidstyle.render.underpainting import CHROMA, LUMA, PAD
from vidstyle.style.paint import WASH_UNIT

FLOOR, MIN_LIGHT = 8.0, 0.08  # the luma of full tone; the share of the paper's light that always comes through
CHROMA_TONE, SKIN_TONE = 0.0035, 0.003  # for each level: a pale yellow is paint too, and so is fair skin
FAINT = 0.02  # tone
RAGGED, DENSITY = 0.45, 0.9  # shares of the template's paint: in what is thresholded, and in the glazes' density
CALM_LIGHTS = 0.03  # tone; the less, the calmer the palest wash
CAREFUL = 0.45  # of all that is loose, taken away where care is
MIN_STEEP = 0.0022  # tone a dot
RIM, RIM_WIDTH, MAX_RIMS = 0.14, 4.5, 1.3  # tone; dots; where several meet
CLEAR_SHADING = 0.25  # share of the draft's own gradation on a face's features
GAP_FROM, GAP_SHARPNESS = 0.06, 8.0  # the paint at which a dab ends
DAB, GAP = 0.1, 0.55  # shares of the pigment that a dab gathers, and that a gap loses
PENCIL, CAREFUL_PENCIL, PENCIL_PRESSURE = 0.04, 0.42, 3.0  # tone of the drawing beneath; what care adds
WHITER, PAPER_TINT = 0.55, 0.6  # a photograph of paper is darker and more tinted than it looks
SATURATION, SKIN_SATURATION, HALF_SATURATED, MAX_SATURATION = 1.3, 1.0, 0.4, 1.4
HUE_DRIFT = 1.1  # levels for each deviation of a glaze's drift


@helper
def _tone(surface: Surface, paper: float, row: int, col: int) -> Lanes:
    return (paper - drafted_at(surface, LUMA, row, col)) * (1 / (paper - FLOOR))


@helper
def _ragged(surface: Surface, paper: float, row: int, col: int, coloured: Lanes, free: Lanes) -> Lanes:
    """What the glazes threshold."""
    row = min(max(row, 0), surface.strokes.shape[1] - 1)
    tone = _tone(surface, paper, row, col) + coloured
    return tone - paint_at(surface, row, col) * (RAGGED / WASH_UNIT) * free * (tone + CALM_LIGHTS) * (1 - tone)


@helper
def _around(
    surface: Surface, materials: Materials, row: int, col: int, coloured: Lanes, free: Lanes
) -> tuple[Lanes, Lanes]:
    """Its mean around a pair of rows, and how steep it is there."""
    paper, reach = materials.paper[0], min(max(round(1.5 * materials.zoom), 1), LANES)
    left = _ragged(surface, paper, row, col - reach, coloured, free)
    right = _ragged(surface, paper, row + 1, col + reach, coloured, free)
    above = _ragged(surface, paper, row - reach, col, coloured, free)
    below = _ragged(surface, paper, row + 1 + reach, col, coloured, free)
    steep = (abs(right - left) + abs(below - above)) * (0.4 / reach) + MIN_STEEP / materials.zoom
    return (left + right + above + below) * 0.25, steep


@helper
def _chroma_tone(surface: Surface, materials: Materials, row: int, col: int, skin: Lanes) -> Lanes:
    cb = abs(drafted_at(surface, CHROMA, row, col) - (NEUTRAL + materials.paper[1]))
    cr = abs(drafted_at(surface, CHROMA, row + 1, col) - (NEUTRAL + materials.paper[2]))
    return (max(cb, cr) + min(cb, cr) * 0.4) * (skin * SKIN_TONE + CHROMA_TONE)


@helper
def _brushed(pigment: Lanes, paint: Lanes, free: Lanes, dabs: float) -> Lanes:
    """Thinner and thicker as the template's is. Between dabs there is little, unless the tone is deep."""
    gap = soft_step((paint - GAP_FROM - max(pigment - 0.3, 0) * 1.5) * GAP_SHARPNESS)
    pigment *= max(1 - paint * DENSITY * free * (1 - pigment * 0.85), 0.05)
    return pigment * (1 + (DAB * (1 - pigment) - gap * GAP) * free * free * dabs)


@kernel
def finish(surface: Surface, materials: Materials, first: int, end: int, painted: Planes) -> None:
    paper = materials.paper
    light = paper[0] + (WHITE - paper[0]) * WHITER - FLOOR
    for pair in range(2 * first, 2 * end, 2):
        for col in range(PAD, painted.shape[2] - PAD, LANES):
            care, skin = care_and_skin(surface, pair, col)
            drifts, clarity = drifts_at(surface, pair, col), clarity_at(surface, pair, col)
            free = (1 - care * CAREFUL) * (1 - clarity)
            coloured = _chroma_tone(surface, materials, pair, col, skin)
            mean, steep = _around(surface, materials, pair, col, coloured, free)
            shading = max(clarity * CLEAR_SHADING, materials.shading)
            rim = (1 - clarity) * RIM
            for axis in range(2):
                row = pair + axis
                ragged = lerp(_ragged(surface, paper[0], row, col, coloured, free), mean, free * 0.5)
                pigment, rims, wetted, hue = glazed(ragged, steep, drifts, free, RIM_WIDTH * materials.zoom, axis)
                grey, paint = (
                    max(_tone(surface, paper[0], row, col), 0) + FAINT,
                    paint_at(surface, row, col) * (1 / WASH_UNIT),
                )
                tone = grey + coloured
                pigment *= 1 + bloom(drifts, paint) * (1 - care) * (1 - pigment)
                pigment = lerp(pigment, tone * max(wetted, clarity), shading) + min(rims, MAX_RIMS) * rim
                pigment = max(_brushed(pigment, paint, free, materials.dabs), 0)

                pencil = line_at(surface.contours, row, col, care * (1 - skin) * PENCIL_PRESSURE + 1, 1.0)
                shown = max(1 - pigment * grey / tone, MIN_LIGHT) * (1 - pencil * (care * CAREFUL_PENCIL + PENCIL))
                store(painted, (LUMA, row, col), between(FLOOR + light * shown, BLACK, WHITE))

                amount = min(pigment * (tone + HALF_SATURATED) / (tone * (pigment + HALF_SATURATED)), MAX_SATURATION)
                chroma = chroma_at(surface, row, col, max(clarity, 0.25)) - paper[1 + axis]
                chroma += hue * (HUE_DRIFT * materials.palette) * free
                chroma *= amount * lerp(splat(1 + (SATURATION - 1) * materials.palette), SKIN_SATURATION, skin)
                store(painted, (CHROMA, row, col), chroma + (paper[1 + axis] * PAPER_TINT + NEUTRAL))
