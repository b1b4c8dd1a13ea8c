"""Holding rows out, scoring a tree on them, and reporting the result."""

from cleartree.callable_package import stand_in_for_function

stand_in_for_function(__name__, "cleartree.report.page.files")
