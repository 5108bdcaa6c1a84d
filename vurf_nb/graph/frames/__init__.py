"""Opening the video that a graph is asked about, choosing its frames and decoding them."""
