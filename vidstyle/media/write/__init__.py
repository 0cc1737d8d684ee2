"""Frames out, as files, with the source's other tracks."""
