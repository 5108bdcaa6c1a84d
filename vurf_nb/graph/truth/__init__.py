"""Reading ground truth for a graph's questions."""
