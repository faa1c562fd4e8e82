"""Everything here is internal; the public API is `byplay.__all__`."""
