"""One module per question. Each takes a Pipeline and returns a frozen result."""
