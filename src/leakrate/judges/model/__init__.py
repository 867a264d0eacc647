"""The judge model: its instructions, and reading its answer."""
