"""The run folder, its summary, and comparison of runs."""
