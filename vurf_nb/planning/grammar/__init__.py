"""Grammars, in llguidance's Lark, made from the modules' signatures."""
