"""Simulated oil, watercolour and pastel, and the landscapes that the built-in templates paint with them."""
