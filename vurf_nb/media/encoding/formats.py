"""The kinds of file that a clip can be saved as. Naming them loads no encoder."""

CLIP_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".gif")
