"""The fitted tree: its schema, nodes, conditions, segments and model file. NumPy only."""
