"""One module or folder for each question. They give numbers and labels, never sentences."""
