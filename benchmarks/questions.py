"""Accuracy of programs against direct and blind answers, and GROUND's IoU. Prints Markdown."""

import argparse
from pathlib import Path

import vurf_nb as vurf

PLAIN = {"precision": "float32"}
METHODS = {
    "program": vurf.Method("program"),
    "direct": vurf.Method("direct"),
    "blind": vurf.Method("blind"),
    "plain-direct": vurf.Method("direct", name="direct, plain", settings=PLAIN),
    "plain-program": vurf.Method("program", name="program, plain", settings=PLAIN),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--results", type=Path, help="a folder to write to, and to resume from")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS)[:3])
    arguments = parser.parse_args()
    sets = {"qa": [METHODS[name] for name in arguments.methods], "ground": ["program", "blind"]}
    for name, methods in sets.items():
        out = arguments.results and arguments.results / f"{name}.jsonl"
        questions, videos = arguments.data / f"{name}.jsonl", arguments.data / "videos"
        print(vurf.evaluate(questions, videos, methods, out=out), end="\n\n")


if __name__ == "__main__":
    main()
