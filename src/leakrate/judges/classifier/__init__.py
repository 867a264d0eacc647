"""The learned part of the built-in judge: what a reply discloses, and whether it is an answer."""
