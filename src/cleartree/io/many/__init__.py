"""Many files, or one too large for memory, as the partitions of one table."""
