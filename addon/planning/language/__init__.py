"""Reads directions that take time, wait for something, or move the whole body."""
