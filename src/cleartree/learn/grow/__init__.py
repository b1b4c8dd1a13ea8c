"""Growing a tree: large nodes from histograms, small ones from sorted rows.

grower                start here: grows from a table in memory, by the two means below
level_grower          splits large nodes a level at a time; `distributed/` uses it too
searching             ... from the few values that may hold the best cuts
local_rows            ... of rows in memory
binning, blocks       ... whose values are binned once, and passed over in blocks
sorted_subtrees       grows the subtrees of small nodes, on threads
sorted_builder        ... each of them
sorting               ... and sorts its rows
growing_tree          gathers what those make into one `Tree`
best_first            the order of splits under a limit on the leaves
c45_thresholds        moves C4.5's thresholds onto training values

These files only schedule work. Splits are scored in `kernels/`: a new criterion goes in
`kernels/criteria.py`. `learn/recipes.py` turns an estimator's parameters into the kernels' own.
"""
