"""The scikit-learn classes: thin covers over `cleartree.learn`."""
