"""Known records, the built-in judge and the model judge."""
