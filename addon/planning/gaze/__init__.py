"""Where characters look and how their heads answer, from PaT-Nets."""
