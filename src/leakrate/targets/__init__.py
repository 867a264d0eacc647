"""Ways to reach an application as an anonymous caller."""
