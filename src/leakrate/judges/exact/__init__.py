"""What is found by matching: known records, and secrets by their shape or label."""
