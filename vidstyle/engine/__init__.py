"""The rolling state and its step: observe, reuse what holds, repaint the rest."""
