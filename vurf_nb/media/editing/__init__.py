"""Edits, held as data and applied when a frame is decoded."""
