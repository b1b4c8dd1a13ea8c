"""A tree in words."""

from cleartree.callable_package import stand_in_for_function

stand_in_for_function(__name__, "cleartree.export.explanations")
