"""Component analysis: a picture as draft, paint and edge (Zhang et al., IV-A)."""
