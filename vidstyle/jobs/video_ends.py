"""What a video job asks of its reader, and tells its writer."""

from dataclasses import replace

from vidstyle.media.read.clip import Clip, Request, Shape
from vidstyle.media.write.formats import Container
from vidstyle.options import Options


def source_request(container: Container | None, options: Options) -> Request:
    start, end = options.span
    wide_gamut = container is not None and container.tags_colour
    in_pieces = options.cluster is not None
    return Request(
        start=start, end=end, size=options.size, rate=options.rate, wide_gamut=wide_gamut, in_pieces=in_pieces
    )


def output_shape(clip: Clip, options: Options) -> Shape:
    return replace(clip.shape, width=clip.shape.width * (1 + options.compare))
