"""Scoring a graph's answers against ground truth."""
