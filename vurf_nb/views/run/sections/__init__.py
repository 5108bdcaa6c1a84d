"""The HTML of each part of a run's view."""
