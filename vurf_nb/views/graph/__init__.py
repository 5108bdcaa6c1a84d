"""A question graph and its run, as a widget and as a static page."""
