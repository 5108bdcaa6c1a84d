"""The data and the recipe that make the planner's adapter. See README.md."""
