"""The main job on files that are read in pieces, from counts alone."""
