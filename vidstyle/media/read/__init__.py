"""Files and cameras in, as frames."""
