"""Video: the rolling state, and which patches still hold (Zhang et al., V-A)."""
