"""Holding rows out, scoring a tree on them, and reporting the result."""
