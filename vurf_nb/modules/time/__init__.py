"""Modules that find a moment in a video, and cut the video by it."""
