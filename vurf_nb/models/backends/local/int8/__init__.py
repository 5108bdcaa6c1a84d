"""Runs the default models fast on a CPU: converted once to int8, and run by ONNX Runtime.

It needs neither torch nor transformers at run time, which saves their import and their memory.
"""
