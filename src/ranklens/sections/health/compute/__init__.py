"""The numbers, with a file for each kind of finding."""
