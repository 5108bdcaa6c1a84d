"""Helpers that every layer uses: the cache, safe writing, downloads, text files and events."""
