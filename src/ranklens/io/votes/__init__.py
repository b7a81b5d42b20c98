"""From a table of text to votes between pairs of methods."""
