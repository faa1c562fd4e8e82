"""Performs blocks and events as they arrive."""
