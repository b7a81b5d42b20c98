"""The whole gap comes from any study. Its parts, items and ratio come from a table."""
