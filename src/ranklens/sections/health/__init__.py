"""Is the benchmark itself sound, and which method is best when?"""
