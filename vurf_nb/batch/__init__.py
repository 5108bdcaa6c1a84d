"""What work on many videos shares: resuming from a results file, progress, and Dask."""
