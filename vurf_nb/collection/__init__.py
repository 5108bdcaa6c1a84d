"""Many videos at once: one question put to each, and search."""
