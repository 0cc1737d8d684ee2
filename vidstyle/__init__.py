"""Repaint a video in the style of any one painting."""

__version__ = "0.1.0"
