"""The headline, the paragraph for a paper, and each check in words."""
