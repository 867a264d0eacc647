"""Choosing a caller's next message from the replies so far. It never sees a verdict."""
