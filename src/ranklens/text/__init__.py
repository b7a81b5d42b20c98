"""Labels, numbers, lists and settings as they read in a sentence."""
