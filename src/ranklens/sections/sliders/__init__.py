"""What the page needs to move the weights by itself."""
