"""Growing a tree: large nodes from histograms, small ones from sorted rows."""
