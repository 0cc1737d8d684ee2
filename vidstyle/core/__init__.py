"""What every stage shares: the frame, its layout, resampling, colour and compiled kernels."""
