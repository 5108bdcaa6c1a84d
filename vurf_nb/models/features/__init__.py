"""The grounder's embeddings of frames, computed once and shared by GROUND, FIND and search."""
