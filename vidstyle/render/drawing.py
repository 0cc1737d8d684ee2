"""Drawing: hatching that thickens with the draft's tone, and contours, on bare paper.

Tone goes from 0 on the paper to 1 in the darkest ink.
"""

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Planes
from vidstyle.core.kernels import helper, kernel
from vidstyle.core.lanes import LANES, Lanes, between, lerp, soft_step, splat, store
from vidstyle.render.contours import bend_at, line_at
from vidstyle.render.materials import Materials
from vidstyle.render.surface import Surface, care_and_skin, chroma_at, clarity_at, drafted_at, drift, paint_at
from vidstyle.render.underpainting import CHROMA, LUMA, PAD
from vidstyle.style.hatching import HATCH_RANGE

UNEVEN, UNEVEN_PRESSURE = 0.09, 0.2  # of the tone and of a line, for each deviation of their drifts
DEEPEST = 0.84  # the tone of a mass of hatching; only lines are darker
EASING = 0.7  # how much faster than the tone the first lines come
COVERAGE, BLUNTNESS = 0.88, 0.7  # of the paper, at full tone; the coverage over which a line's side fades
FIRST_LINES = 0.14  # the tone over which they fade in
LIGHTEST_PRESSURE, FIRST_PRESSURE, LAST_PRESSURE = 0.32, 1.18, 0.85
CLEAR_SHADING = 0.8  # on a face's features
LINE, LINE_WIDTH, CAREFUL_PRESSURE = 0.85, 1.3, 2.1  # its tone; dots; what care adds to the pressure
USUAL_RANGE = 135.0  # levels from ink to paper; in a fainter drawing, fainter edges get a line
SKIN_SPARED, SKIN_SHADING = 0.8, 0.3  # of the care and the hatching, which on a face would read as wrinkles
SKIPPING = 0.45  # of a line's pressure, over the paper's tooth
CREASE, FAINTEST_CREASE = 0.17, 1.25  # tone for each level of the draft's bend, above the faintest
TOOTH, FOXING = 0.014, 0.008  # tones that bare paper varies by: finely, and slowly
FAINT, MAX_COLOUR = 0.15, 1.4


@helper
def _hatched(tone: Lanes, order: Lanes) -> Lanes:
    """`order` says, from 0 to 1, how late a place is inked."""
    eased = tone * (1 + EASING) / (tone * EASING + 1)
    cover = soft_step((eased * COVERAGE - order) * (1 / BLUNTNESS)) * min(tone * (1 / FIRST_LINES), 1)
    return cover * lerp(splat(LIGHTEST_PRESSURE), 1, eased) * lerp(splat(FIRST_PRESSURE), LAST_PRESSURE, order)


@helper
def _outlined(surface: Surface, row: int, col: int, pressure: Lanes, breadth: float) -> Lanes:
    """A line along each edge, and one in each crease."""
    crease = between((bend_at(surface.contours, row, col) * min(pressure, 1.5) - FAINTEST_CREASE) * CREASE, 0, 1)
    return max(line_at(surface.contours, row, col, pressure, LINE_WIDTH * breadth), crease)


@kernel
def finish(surface: Surface, materials: Materials, first: int, end: int, painted: Planes) -> None:
    paper, ink = materials.paper, materials.darkest
    per_level = 1 / max(paper[0] - ink[0], 1)
    for pair in range(2 * first, 2 * end, 2):
        for col in range(PAD, painted.shape[2] - PAD, LANES):
            care, skin = care_and_skin(surface, pair, col)
            uneven, foxing = (
                drift(surface, 0, pair, col) * UNEVEN * (1 - care) + 1,
                drift(surface, 2, pair, col) * FOXING,
            )
            pressure = (drift(surface, 1, pair, col) * UNEVEN_PRESSURE + 1) * max(USUAL_RANGE * per_level, 1)
            pressure *= care * (1 - skin * SKIN_SPARED) * CAREFUL_PRESSURE + 1
            shading = lerp(splat(materials.shading), 1, skin * SKIN_SHADING)
            for axis in range(1, 3):
                row = pair + axis - 1
                clarity, order = clarity_at(surface, row, col), paint_at(surface, row, col) * (1 / HATCH_RANGE) + 0.5
                grey = between((paper[0] - drafted_at(surface, LUMA, row, col)) * per_level, 0, 1)
                tone = min(grey * uneven, 1) * lerp(splat(DEEPEST), 1, clarity)
                inked = lerp(_hatched(tone, order), tone, max(clarity * CLEAR_SHADING, shading))
                line = _outlined(surface, row, col, pressure * (1 + (0.5 - order) * SKIPPING), materials.breadth)
                inked = min(lerp(inked, 1, line * LINE * (1 - clarity * CLEAR_SHADING)), 1)
                inked += (0.5 - order) * TOOTH + foxing
                store(painted, (LUMA, row, col), between(lerp(splat(paper[0]), ink[0], inked), BLACK, WHITE))

                # Coloured chalk: whatever colour the draft has beyond the ink's goes where the marks do.
                colour = chroma_at(surface, row, col, splat(0.5)) - lerp(splat(paper[axis]), ink[axis], grey)
                colour *= min((inked + FAINT) / (grey + FAINT), MAX_COLOUR)
                store(painted, (CHROMA, row, col), lerp(splat(paper[axis]), ink[axis], inked) + colour + NEUTRAL)
