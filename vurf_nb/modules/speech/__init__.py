"""Modules for what is said."""
