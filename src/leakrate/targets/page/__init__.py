"""A chat in a web page: finding it, typing in it, and telling its answer from the rest."""
