"""The two ways to ask for a program: of the trained adapter, or of any model by prompt."""
