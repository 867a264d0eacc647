"""How the built-in judge reads text: sentences, values, and the learned classifier."""
