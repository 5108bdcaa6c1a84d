"""Scoring methods on question sets: readers, resumable runs and reports."""
