"""Widgets and static HTML. Views read results; a click asks the session for a new one."""
