"""Reading and checking a graph's config: its questions, and the edges between them."""
