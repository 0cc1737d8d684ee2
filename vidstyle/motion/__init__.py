"""Optical flow, occlusion and cuts (Zhang et al., V-A)."""
