"""Reading video files with PyAV. All but `layout` import it, so they are loaded on first use."""
