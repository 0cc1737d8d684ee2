"""Simulated media, and the pictures that the built-in templates paint with them."""
