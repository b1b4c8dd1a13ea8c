"""Files to tables, and tables to encoded columns."""
