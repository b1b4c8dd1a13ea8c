"""Pictures of a tree. A layout (`table`, `top_down`) turns one into a `Scene` of measured shapes,
`drawing` folds it to fit, and `paint` puts a scene on matplotlib axes.
"""
