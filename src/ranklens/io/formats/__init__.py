"""From bytes to a table of text. Nothing here decides what a column means."""
