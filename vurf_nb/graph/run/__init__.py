"""Putting a graph's questions to a model or a program, frame by frame."""
