"""The gap between the subject and its deciding rival, and where it comes from."""
