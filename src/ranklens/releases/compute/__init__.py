"""The numbers and labels of a diff."""
