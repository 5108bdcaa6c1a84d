"""`vurf.ask_each`: one program, run on every video."""
