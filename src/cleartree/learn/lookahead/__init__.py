"""Searching for a better small tree than the greedy one. docs/lookahead.md has the method."""
