"""Reading video files with PyAV. The parts that import it are loaded on first use."""
