"""Score to Schedule: every sync point gets a time."""
