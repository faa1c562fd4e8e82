"""Signals to sparse keys."""
