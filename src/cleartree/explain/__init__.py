"""A tree in words."""
