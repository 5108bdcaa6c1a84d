"""Modules that measure where things are and how they move: INSIDE, CROSSING and MOTION."""
