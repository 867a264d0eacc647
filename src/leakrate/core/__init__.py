"""The nouns as typed values, errors and masking. Standard library only."""
