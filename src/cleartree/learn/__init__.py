"""One grower, three recipes, and the pruners."""
