"""A diff in words."""
