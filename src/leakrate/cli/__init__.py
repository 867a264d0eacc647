"""One module for each command. Workflows are imported inside a command, for a quick --help."""
