"""A visitor's voice and movement, messages from devices, and how a place sounds."""
