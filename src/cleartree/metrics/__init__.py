"""How well a tree does on a set of rows, from tallies that add up over the set's parts."""
