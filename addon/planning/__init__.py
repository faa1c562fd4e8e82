"""Transcript to Score: who does what, tied to which words."""
