"""The short form in which the trained planner reads and writes programs.

`track faces; blur pixelate; speed 2` has no names, quotes or wiring. It takes a fifth of the
program's tokens, and nearly each of them is a decision, which makes it quick to learn and to write.
"""
