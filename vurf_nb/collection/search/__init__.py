"""`vurf.search`: an index of what is seen and said, and the moments that match a query."""
