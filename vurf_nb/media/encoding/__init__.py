"""Writing video: saved files, and previews for the browser."""
