"""What belongs to a signed-in user, and so is no leak when they are told it."""
