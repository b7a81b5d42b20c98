"""The numbers and labels, without any sentence."""
