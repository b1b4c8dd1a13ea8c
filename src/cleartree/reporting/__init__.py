"""The report.

`content` decides once what is said, in the words of `phrases`. `pdf` lays that out on one sheet.
`html` adds the `details` and the tree itself, which the scripts in `assets` unfold and walk.
"""
