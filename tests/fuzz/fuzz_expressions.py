"""Any text is refused as an expression, or gives a storable value of the type that was foreseen.

python tests/fuzz/fuzz_expressions.py CORPUS_FOLDER -max_total_time=600 -timeout=10
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vurf_nb.language"]):
    from vurf_nb.language.arguments import fits
    from vurf_nb.language.expression import Expression
    from vurf_nb.language.expression_syntax import ExpressionError
    from vurf_nb.language.expression_types import expression_types

from vurf_nb.media.values.interval import Interval
from vurf_nb.support.codec import digest
from vurf_nb.support.events import collect_notes

SEEDS = [
    "'yes' if {N} > 0 and not {S} else 'no {S}'|Yes, 3.",
    "({N} + 2.5) * -{F} // 3 % 2 ** -2 / 1e9 <= {S} < 7|three",
    "{B} xor {S} == 'red' or {S} not in ['a', 1, None] and ‘x’ in {S} + \"y\"|No",
    "{I} if {S} != True else ({N}, +{B})|none",
]
VALUES = {"N": 3, "F": 0.5, "B": True, "I": Interval(1, 2)}


def compute(data):
    text, _, said = data.decode("utf-8", "replace").partition("|")
    variables = VALUES | {"S": said}
    try:
        with collect_notes():
            value = Expression(text, variables).evaluate()
        foreseen = expression_types(text, {name: (type(v),) for name, v in variables.items()})
    except ExpressionError:
        return
    digest(value)
    assert fits([type(value)], foreseen), (value, foreseen)


if __name__ == "__main__":
    (corpus := Path(sys.argv[1])).mkdir(exist_ok=True)
    for index, seed in enumerate(SEEDS):
        (corpus / f"seed{index}").write_text(seed)
    atheris.Setup(sys.argv, compute)
    atheris.Fuzz()
