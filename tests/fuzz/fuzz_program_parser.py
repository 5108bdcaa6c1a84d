"""Any text gives diagnostics, or a program that prints and parses back to itself.

python tests/fuzz/fuzz_program_parser.py CORPUS_FOLDER -max_total_time=600 -timeout=10
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vurf_nb.language", "vurf_nb.planning.replies"]):
    from vurf_nb.language.checker import check, compile_program
    from vurf_nb.language.parser import looks_like_program, parse, parse_leniently
    from vurf_nb.planning.replies import program_in

import vurf_nb.modules  # noqa: F401
from vurf_nb.models.chat import Reply
from vurf_nb.planning.examples import load_examples
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.registry import signatures

SEEDS = [
    "```python\nA = trim(VIDEO, 0, '1:05',)  # c\r\nB=VQA(video=A,\n question=“it's \\u00e9”)\n```",
    "<think>x</think>1. `A=TRIMAFTER(VIDEO,interval=(0.2,4e-1))`;R=RESULT(var=[None,true,'a'])",
    "N=EVAL(expr='1')\nA=EVAL(expr=\"'yes' if {N} > 0 xor {N} in [1] else 2 ** -{N}\")",
]
KNOWN, INPUTS = signatures(), input_types(1) | input_types(2, True, True)


def read(data):
    text = data.decode("utf-8", "replace")
    looks_like_program(text)
    program_in(Reply(text))
    program, faults = parse_leniently(text)
    if not faults:
        assert parse(str(program)) == program
    diagnostics = check(text, KNOWN, INPUTS)
    assert all(d.line >= 1 and d.cause and d.suggestion for d in diagnostics)
    if all(d.severity == "warning" for d in diagnostics):
        compiled = compile_program(text, KNOWN, INPUTS)
        assert compile_program(str(compiled), KNOWN, INPUTS) == compiled


if __name__ == "__main__":
    (corpus := Path(sys.argv[1])).mkdir(exist_ok=True)
    for index, seed in enumerate(SEEDS + [e.program for e in load_examples("general")[::10]]):
        (corpus / f"seed{index}").write_text(seed)
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
