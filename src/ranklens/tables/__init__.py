"""A table of results as a study: what it asks first, and what can be changed in it."""
