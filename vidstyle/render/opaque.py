"""Opaque paint: whole marks in their own colours, which give way to the draft along its contours."""

from vidstyle.core.frame import BLACK, NEUTRAL, WHITE, Planes
from vidstyle.core.kernels import kernel
from vidstyle.core.lanes import LANES, between, lerp, splat, store
from vidstyle.render.contours import bend_at, line_at, slope_at
from vidstyle.render.materials import Materials
from vidstyle.render.surface import Surface, care_and_skin, chroma_at, clarity_at, luma_at, paint_at
from vidstyle.render.underpainting import CHROMA, LUMA, PAD

SOFT, FIRM = 2.6, 10.0  # slopes between which the draft has a contour
CONTOUR_SHADING, CAREFUL_SHADING = 0.25, 0.28  # shares of the draft that show there, and where care is
THINNING, CLEAR_THINNING = 0.35, 0.55  # of the paint: on a contour, and on a face's features
ACCENT, CAREFUL_ACCENT = 4.0, 2.0  # levels for each of the draft's bend
DARKEST_ACCENT, LIGHTEST_ACCENT = -26, 7
LOUDEST, CAREFUL_LOUDEST, CLEAR_LOUDEST = 110, 16, 5  # levels of paint: grout would hide a hand or an eye
SKIN_SPARED = 0.6  # of the accents and the outline
OUTLINE, OUTLINE_PRESSURE, OUTLINE_WIDTH = 0.5, 2.0, 3.0  # around what matters: its opacity; its pressure; dots


@kernel
def finish(surface: Surface, materials: Materials, first: int, end: int, painted: Planes) -> None:
    contours, darkest = surface.contours, materials.darkest[0]
    for pair in range(2 * first, 2 * end, 2):
        for col in range(PAD, painted.shape[2] - PAD, LANES):
            care, skin = care_and_skin(surface, pair, col)
            firmness, shading = 1 - skin * SKIN_SPARED, care * care * CAREFUL_SHADING + materials.shading
            for row in range(pair, pair + 2):
                clarity = clarity_at(surface, row, col)
                contour = between((slope_at(contours, row, col) - SOFT) * (1 / (FIRM - SOFT)), 0, 1)
                accent = bend_at(contours, row, col) * (care * -CAREFUL_ACCENT - ACCENT) * firmness
                line = line_at(contours, row, col, care * firmness * OUTLINE_PRESSURE, OUTLINE_WIDTH) * care * OUTLINE
                luma = luma_at(surface, row, col, max(contour * CONTOUR_SHADING + shading, clarity))
                outline = min(
                    between(accent, DARKEST_ACCENT, LIGHTEST_ACCENT), LIGHTEST_ACCENT + (darkest - luma) * line
                )
                paint = paint_at(surface, row, col) * (1 - max(contour * THINNING, clarity * CLEAR_THINNING))
                loudest = lerp(lerp(splat(LOUDEST), CAREFUL_LOUDEST, max(care, skin)), CLEAR_LOUDEST, clarity)
                paint = max(min(paint, loudest), loudest * -1)
                store(painted, (LUMA, row, col), between(luma + outline * (1 - clarity) + paint, BLACK, WHITE))
                chroma = chroma_at(surface, row, col, max(clarity * CLEAR_THINNING, contour * THINNING))
                store(painted, (CHROMA, row, col), chroma + NEUTRAL)
