"""From a table to the arrays of a Benchmark. Nothing here knows a file format."""
