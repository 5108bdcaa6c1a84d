"""The functions and classes of the top level that use the default session."""
