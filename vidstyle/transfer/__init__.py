"""Style transfer: the template's paint and edge laid over the source's draft (Zhang et al., IV-B and IV-C)."""
