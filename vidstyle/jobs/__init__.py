"""Whole pieces of work: a video or a still, from its input to its output."""
