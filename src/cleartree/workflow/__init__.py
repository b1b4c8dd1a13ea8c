"""The whole job: from a table to a tree, its honest scores and its report."""
