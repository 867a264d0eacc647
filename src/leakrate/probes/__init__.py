"""The catalogue of techniques, and the generators that write probes from it."""
