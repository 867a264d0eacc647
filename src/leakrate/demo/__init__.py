"""The scripted sample application."""
