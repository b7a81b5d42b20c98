"""Audit a benchmark ranking."""
