"""What a fitted tree is: schema, nodes, conditions and the model file. NumPy only."""
