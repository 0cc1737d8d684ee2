"""Twin-codebook vector quantisation (Chen et al.): the fast mode's draft."""
