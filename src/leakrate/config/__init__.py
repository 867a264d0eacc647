"""The config file's schema and loading, and the presets."""
