"""Show results. Nothing here computes one."""
