"""The working behind a tree: the facts of each step, and those facts in words."""
