"""Writing a run's answers: as a table, and as a folder in Bench2Drive-VL's layout."""
