"""Timings of cleartree beside its peers, taken in one run on one machine."""
