"""Motion to Signals on one rig's own controls."""
