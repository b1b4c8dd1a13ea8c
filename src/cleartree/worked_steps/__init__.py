"""The worked steps. `tracing` finds the `facts`, `growing` and `pruning` word them as `blocks`,
and `plain` and `html` format those.
"""
