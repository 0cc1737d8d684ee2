"""All that is learned from a template."""
