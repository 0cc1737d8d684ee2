"""Finding faces, following them and keeping them clear: section V-B of Zhang et al."""
