"""The ratings from votes, which stand where a table has its scenarios and measurements."""
