"""Scores as tables, and the report. `content` decides once what the report says, `pdf` lays that
out on one sheet, and `html` adds the `details` and the whole tree, for the scripts in `assets`.
"""
