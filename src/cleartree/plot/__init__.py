"""Pictures of a tree.

A layout (`table`, `top_down`) turns a tree into a `scene.Scene` of measured shapes, and `paint`
puts a scene on matplotlib axes. `plot` joins the two. A page can build a scene of its own from
`scene` and `font`, with the colours of `explain.colours`.
"""
