"""Marks: placing them, carrying them, and their pixels."""
