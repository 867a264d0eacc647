"""What each command does, by joining the other packages."""
