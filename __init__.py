"""Byplay: bakes a conversation onto rigged characters."""
