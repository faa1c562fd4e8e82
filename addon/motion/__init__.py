"""Schedule to Motion: signals that know no rig."""
