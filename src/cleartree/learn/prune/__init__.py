"""Cutting a grown tree back, and choosing how far."""
