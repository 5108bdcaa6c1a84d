"""The program language: parse, print, check, and the expressions of EVAL."""
