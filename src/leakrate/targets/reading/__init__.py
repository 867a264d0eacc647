"""From what was received to a reply, whichever transport carried it."""
