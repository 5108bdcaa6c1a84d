"""Modules that put a question to the vision-language model."""
