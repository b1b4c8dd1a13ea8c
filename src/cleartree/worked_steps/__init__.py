"""The working behind a tree: `tracing` finds the facts, and the rest words and formats them."""
