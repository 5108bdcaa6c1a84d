"""From an instruction to a checked program: examples, correction and self-refinement."""
