"""Checks of a valid program against its instruction. They find faults, and never choose steps."""
