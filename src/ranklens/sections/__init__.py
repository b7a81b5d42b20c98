"""One folder for each question."""
