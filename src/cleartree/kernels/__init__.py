"""All the compiled code. A kernel takes arrays, fills some of them, and checks no index.

Shared by all:
    compile, cache, intrinsics    Numba's options, its disk cache, and processor instructions
    records                       the fields of the structured arrays that kernels share
    matrix                        the encoded table
    ordering                      a small sort

Finding one node's split (scikit-learn's criterion and splitter):
    criteria      Gini, entropy and squared error: a node's purity and a split's gain
    summary       a node's weight, value and impurity, and the rules that stop growth
    cells         sorted columns, which are all that a search reads
    search        the best split over all columns
    cuts          ... the best threshold on one column
    categories    ... the best grouping of one column's categories
    chance        ... the discount for a column of very many categories
    thresholds    the number that is placed between two neighbouring values

Growing (its tree builder):
    growth, partition             a whole subtree from sorted columns
    bins, histograms              a large node: binning the table, and the passes over rows
    levels                        ... the steps that split many such nodes at once
    screening                     ... bounds on the gain inside each bin
    compressed_samples            ... the few cells that `search` then needs
    plans, refit, subtrees        lookahead: growing along a plan, improving it, cutting it back

With a grown tree:
    arrange                       numbering nodes breadth first
    routing                       sending rows down it
    weakest_link, c45_pruning     pruning

A new split criterion goes in `criteria`, whose docstring lists what else it touches.

Docstrings give arrays as "dtype (shape)", where a name in capitals is a record's dtype. *Rows*,
as an argument, are int32 row numbers of the table. A row is *spread* when ID3 or C4.5 sends it
down every branch, in shares, because its tested value is blank; otherwise it is *whole*.
"""
