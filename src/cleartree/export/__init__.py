"""A tree written out as text, rules, DOT, a dict, SQL or Python, and rows' paths explained."""
