"""Reading the operator's documents as passages."""
