"""`%%vurf`: answer an instruction, or run a program, on videos."""

from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.errors import VurfError
from vurf_nb.magics.arguments import Flag, parse, resolve, resolve_source, usage_error
from vurf_nb.magics.request import Request
from vurf_nb.planning.planner import PlanningError
from vurf_nb.runtime.record import Run, RunUpdated
from vurf_nb.support.events import listen
from vurf_nb.support.paths import expand
from vurf_nb.views.display import in_notebook, present
from vurf_nb.views.progress import LiveOutput, live_output
from vurf_nb.views.run import phrases, planning, saving, scene
from vurf_nb.views.run.cell import Origin
from vurf_nb.views.showing import show_plan, show_run

USAGE = """\
%%vurf VIDEO [VIDEO ...] [flags], with an instruction or a program on the lines below

Answers a question about videos, or edits them. A VIDEO is a path, a URL, a folder of frames,
sample:NAME or a Python variable. Answer options may follow, one a line.

    %%vurf room.mp4
    What does the man do after he drinks?

    %%vurf a.mp4 b.mp4 --out result
    Are there as many people in both videos?
    A. yes
    B. no

    %%vurf room.mp4 --set SPAN=2..3.5
    SPAN=GROUND(video=VIDEO,query="the man drinks")
    CLIP=TRIM_AFTER(video=VIDEO,interval=SPAN)
    ANSWER=VQA(video=CLIP,question="What does the man do?")

%vurf_modules lists what a program can call, and %config Vurf the settings.
"""

FLAGS = [
    Flag("--out", "Keep the run in this variable.", "NAME"),
    Flag("--plan-only", "Show the checked program, and run nothing."),
    Flag("--refine", "Have the planner refine its program first."),
    Flag("--examples", "The planner's example set: a name or a file.", "SET"),
    Flag("--transcript", "Subtitles or text to use as what is said.", "FILE"),
    Flag("--set", 'Give a step a value: 2..3.5, drop:2, 4 or "text".', "STEP=VALUE", repeats=True),
    Flag("--save", "Save the clip (.mp4), the run (.json) or a page (.html).", "FILE"),
    Flag("--static", "Show no widget."),
    Flag("--no-cache", "Compute everything anew."),
]


def run(line: str, shell: Any, body: str) -> None:
    words, flags = parse(line, FLAGS, USAGE)
    _check_usage(words, flags, body)
    request = Request(default_session(), body, flags, shell)
    try:
        (_plan if flags["plan_only"] else _answer)(request, words, flags)
    except PlanningError as error:
        present(planning.static_failure(error.attempts))
        raise


def _plan(request: Request, words: list[str], flags: dict[str, Any]) -> None:
    with live_output("Planning"):
        plan = request.plan(len(words) or 1)
    _keep(plan, flags["out"], request.shell)
    show_plan(plan)


def _answer(request: Request, words: list[str], flags: dict[str, Any]) -> None:
    shell = request.shell
    sources = [resolve_source(word, shell) for word in words]
    path = flags["save"] and str(resolve(flags["save"], shell))
    if path:
        saving.check_name(path)
    origin = Origin(words, flags["transcript"], flags["out"], shell.user_ns)
    result = _run_and_show(request, sources, origin, flags["static"])
    if path:
        _save(result, path)


def _check_usage(words: list[str], flags: dict[str, Any], body: str) -> None:
    if not words and not flags["plan_only"]:
        raise usage_error("Name a video after %%vurf.", USAGE)
    if not body.strip():
        raise usage_error("Write an instruction or a program under the %%vurf line.", USAGE)
    if flags["plan_only"] and (flags["save"] or flags["set"]):
        raise usage_error("--plan-only runs nothing, so --save and --set do not apply.", USAGE)


class _Watcher:
    """Draws each step as it finishes, and remembers the run in case it is cut short."""

    def __init__(self, output: LiveOutput) -> None:
        self.output = output
        self.run: Run | None = None

    def hear(self, event: object) -> None:
        if isinstance(event, RunUpdated):
            self.run = event.run
            if not event.finished and in_notebook():
                self.output.set_body(scene.steps_so_far(event.run), phrases.next_work(event.run))


def _run_and_show(request: Request, sources: list[Any], origin: Origin, static: bool) -> Run:
    with live_output("Starting" if request.is_program else "Planning", scene.CSS) as output:
        watcher = _Watcher(output)
        try:
            with listen(watcher.hear):
                return request.run(sources)
        except VurfError as error:
            if watcher.run and not watcher.run.error:  # It failed after its last step.
                watcher.run.error = str(error)
            raise
        finally:
            if watcher.run:
                _keep(watcher.run, origin.out, request.shell)
                show_run(watcher.run, static, origin)


def _keep(result: object, name: str | None, shell: Any) -> None:
    if name:
        shell.user_ns[name] = result


def _save(result: Run, path: str) -> None:
    with live_output():
        saving.save_as(result, path)
    print(f"Saved {expand(path)}")
