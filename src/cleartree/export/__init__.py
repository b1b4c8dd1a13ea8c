"""A tree written out as text or code. These modules only format conditions."""
