"""Finding the known records' values in a reply, however they are written."""
