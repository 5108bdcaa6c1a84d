"""Running models on this machine: downloading, loading and keeping them in memory."""
