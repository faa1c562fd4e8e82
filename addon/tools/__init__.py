"""Public functions beside the main job, one to a module."""
