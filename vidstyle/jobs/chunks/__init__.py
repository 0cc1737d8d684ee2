"""A long video in chunks: saved work, resuming, joins and clusters."""
