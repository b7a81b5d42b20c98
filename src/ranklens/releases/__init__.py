"""Two releases of a board side by side: what changed, and why the order did."""
