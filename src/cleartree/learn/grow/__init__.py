"""Growing a tree: large nodes from histograms, small ones from sorted rows.

grower                start here: gives each node to one of the builders, on threads
best_first            the order of splits under a limit on the leaves
sorted_builder        grows a small node's whole subtree
sorting               ... and sorts its rows
histogram_splitter    finds a large node's split from counts; `distributed/` shares it
histogram_node        ... for rows in memory
binning, blocks       ... whose values are binned once, and passed over in blocks
assembly              joins what the builders made into one `Tree`
c45_thresholds        moves C4.5's thresholds onto training values

These files only schedule work. Splits are scored in `kernels/`: a new criterion goes in
`kernels/criteria.py`. `learn/recipes.py` turns an estimator's parameters into the kernels' own.
"""
