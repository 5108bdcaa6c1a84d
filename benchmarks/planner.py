"""How often the planner's programs are valid and fit the question, and what correction adds.

python benchmarks/planner.py --results plans.jsonl
python benchmarks/planner.py --corrections docs/benchmarks/planner_corrections.png
"""

import argparse
import csv
import json
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner_fit import misfit

import vurf_nb as vurf
from vurf_nb.language.parser import parse
from vurf_nb.planning.planner import PlanningError

ROUNDS = 3


@dataclass(frozen=True)
class Case:
    """`tuning`: it was looked at while the examples and their selection were written."""

    source: str
    instruction: str
    tuning: bool
    videos: int = 1
    modules: str = ""
    contains: str = ""

    def fault(self, text: str) -> str | None:
        program = parse(text)
        if not self.modules:
            return misfit(self.instruction, program)
        if [step.module for step in program.statements] != self.modules.split():
            return "other steps"
        wanted = self.contains.lower().split(";")
        return None if all(part in text.lower() for part in wanted) else "other values"


class Journal:
    """Results by key, written as they come so that a run can be resumed."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.known = dict(map(json.loads, lines))

    def get(self, key: str, compute: Callable[..., Any], *arguments: Any) -> Any:
        if key not in self.known:
            self.known[key] = compute(*arguments)
            if self.path:
                with self.path.open("a") as file:
                    file.write(json.dumps([key, self.known[key]]) + "\n")
        return self.known[key]


def cases(data: Path) -> Iterator[Case]:
    with (data / "questions" / "nextqa_val_400.csv").open() as file:
        for index, row in enumerate(csv.DictReader(file)):
            yield Case("NExT-QA", row["question"], index < 200)
    star = (data / "questions" / "star_text_400.jsonl").read_text().splitlines()
    questions = [json.loads(line)["question"] for line in star]
    yield from (Case("STAR", question, question in questions[::4]) for question in questions)
    with Path(__file__).with_name("planner_wordings.csv").open() as file:
        for row in csv.DictReader(file):
            about = row["instruction"], row["part"] == "tuning", int(row["videos"])
            yield Case("Other wordings", *about, row["modules"], row["contains"])


def planned(session: vurf.Session, case: Case) -> dict[str, Any]:
    """`valid` has one entry for each program written."""
    try:
        plan = session.plan(case.instruction, case.videos, cache=False)
        result = {"program": str(plan.program), "fallback": plan.fallback, "seconds": plan.seconds}
        attempts = plan.attempts
    except PlanningError as error:
        result, attempts = {"program": "", "fallback": False, "seconds": None}, error.attempts
    written = [attempt for attempt in attempts if attempt.stage != "critique"]
    valid = [all(d.severity == "warning" for d in attempt.diagnostics) for attempt in written]
    return result | {"valid": valid}


def report_fit(chosen: list[Case], journal: Journal, show_misfits: bool) -> None:
    session = vurf.Session()
    results = {case: journal.get(case.instruction, planned, session, case) for case in chosen}
    faults = {c: c.fault(r["program"]) if r["program"] else "none" for c, r in results.items()}
    print("| Questions | Number | Valid | By fallback | Fit | Fit, not tuned on | Median time |")
    print("|---|---|---|---|---|---|---|")
    for source in dict.fromkeys(case.source for case in chosen):
        group = [case for case in chosen if case.source == source]
        shares = [
            _share([bool(results[case]["program"]) for case in group]),
            _share([results[case]["fallback"] for case in group]),
            _share([not faults[case] for case in group]),
            _share([not faults[case] for case in group if not case.tuning]),
        ]
        seconds = statistics.median(filter(None, (results[case]["seconds"] for case in group)))
        print(f"| {source} | {len(group)} | {' | '.join(shares)} | {seconds:.2f} s |")
    print(f"\nMisfits: {dict(Counter(filter(None, map(faults.get, chosen))).most_common())}")
    for case in (case for case in faults if faults[case] and show_misfits):
        print(f"\n{case.instruction} ({faults[case]})\n{results[case]['program']}")


def report_corrections(chosen: list[Case], journal: Journal, picture: Path) -> None:
    """A valid program stays valid, so only the invalid ones need to be corrected."""
    plain = vurf.Session(grammar=False, correction="off")
    first = {case: journal.get(f"off|{case.instruction}", planned, plain, case) for case in chosen}
    invalid = [case for case in chosen if not first[case]["valid"][0]]
    curves = {}
    for mode in ("checker", "paper"):
        session = plain.derive(correction=mode, correction_rounds=ROUNDS)
        runs = [journal.get(f"{mode}|{c.instruction}", planned, session, c) for c in invalid]
        curves[mode] = [sum(not any(r["valid"][: k + 1]) for r in runs) for k in range(ROUNDS + 1)]
    print(f"| Invalid of {len(chosen)}, after round | {' | '.join(map(str, range(ROUNDS + 1)))} |")
    print("|---" * (ROUNDS + 2) + "|")
    for mode, counts in curves.items():
        print(f"| `{mode}` | {' | '.join(map(str, counts))} |")
    _plot(curves, len(chosen), picture)


def _plot(curves: dict[str, list[int]], total: int, picture: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    labels = {"checker": "checker's diagnostics", "paper": "model's own critique (paper)"}
    for (mode, counts), style in zip(curves.items(), ("o-", "s--"), strict=True):
        axes.plot(counts, style, label=labels[mode])
    axes.set(xlabel="Rounds of correction", ylabel=f"Invalid programs of {total}")
    axes.set(xticks=range(ROUNDS + 1), ylim=(0, None), title="With the grammar off")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=110)


def _share(marks: list[bool]) -> str:
    return f"{sum(marks) / len(marks):.1%} ({sum(marks)}/{len(marks)})" if marks else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--results", type=Path, help="keep results here, and resume from here")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth question")
    parser.add_argument("--source", action="append", help="NExT-QA, STAR or 'Other wordings'")
    parser.add_argument("--tuning", action="store_true", help="leave the held-out part unseen")
    parser.add_argument("--misfits", action="store_true", help="list the programs that do not fit")
    parser.add_argument("--corrections", type=Path, help="turn the grammar off, and plot here")
    options = parser.parse_args()
    chosen = [
        case
        for case in cases(options.data)
        if (case.tuning or not options.tuning) and case.source in (options.source or [case.source])
    ][:: options.every]
    if options.corrections:
        report_corrections(chosen, Journal(options.results), options.corrections)
    else:
        report_fit(chosen, Journal(options.results), options.misfits)


if __name__ == "__main__":
    main()
