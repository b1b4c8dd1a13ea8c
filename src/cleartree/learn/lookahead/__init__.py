"""Searching for a better small tree than the greedy one. docs/lookahead.md has the method.

The search finds a *plan*: a small tree, of which only the tests are kept. The ordinary grower then
follows the plan on all the rows.

comparison        start here: grows both trees, and keeps one by its loss on held-out rows
search            the search for a plan, from the root down
candidates        the tests that it tries at a node
plans             making plans of one test, and cutting and joining plans
plan_builder      growing and scoring a trial tree along a plan
synthetic_rows    extra rows that keep the search from fitting a small table's noise
planned           the grower's node that takes its test from a plan

Splits are scored by the same criterion as in greedy growth, in `kernels/criteria.py`.
"""
