"""The module decorator, the interpreter with its cache, and the record of a run."""
