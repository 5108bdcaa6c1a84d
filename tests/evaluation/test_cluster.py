import json
import os
import signal
from collections import Counter

import pytest
from distributed import Client, Nanny, Scheduler, SpecCluster, get_task_stream

import vurf_nb as vurf
from tests.evaluation.world import FIRST, QUESTIONS, Eye, write_set
from tests.scripted_server import serve  # noqa: F401
from vurf_nb.cli import main
from vurf_nb.models.chat import Reply


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    # Not LocalCluster: without a dashboard, it serves its status pages on every interface.
    loopback = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    room = {"nthreads": 1, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    workers = {name: {"cls": Nanny, "options": loopback | room} for name in "ab"}
    scheduler = {"cls": Scheduler, "options": loopback | {"port": 0}}
    with SpecCluster(workers, scheduler) as cluster, Client(cluster) as client:
        yield client


class LoggingEye(Eye):
    """Logs its process and the first colour of each call. One call kills its worker."""

    def __init__(self, log, fatal_colour=None):
        super().__init__()
        self.log, self.fatal_colour = log, fatal_colour

    def chat(self, messages, **more):
        reply = super().chat(messages, **more)
        colour, killed = self.seen[-1][0], self.log.with_suffix(".killed")
        if colour == self.fatal_colour and FIRST not in messages[-1].text and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        with self.log.open("a") as file:
            file.write(f"{os.getpid()} {colour}\n")
        return reply


def marks(report):
    return [(result.id, result.method, result.answer, result.right) for result in report.results]


def test_each_video_stays_on_one_worker_and_both_are_used(evaluate, session, client, tmp_path):
    alone = evaluate("direct")
    session.configure(vlm=LoggingEye(log := tmp_path / "calls"))
    assert marks(evaluate("direct", client=client, cache=False)) == marks(alone)
    placed = Counter(log.read_text().splitlines())
    assert list(placed.values()) == [2, 2, 2]
    assert len({line.split()[0] for line in placed} - {str(os.getpid())}) == 2


def test_a_notebooks_own_module_reaches_the_workers(evaluate, session, client):
    @vurf.module
    def hunch(video: vurf.Video) -> str:
        """Guess a colour."""
        return "blue"

    class Planner:
        def chat(self, messages, **_):
            return Reply("ANSWER=HUNCH(video=VIDEO)")

    session.configure(planner=Planner())
    report = evaluate(client=client, limit=2)
    assert [result.answer for result in report.results] == ["blue", "blue"]
    assert report.run("rgb-last").steps[0].module == "HUNCH"


def test_the_command_takes_a_scheduler(client, clips, serve, tmp_path, capsys):  # noqa: F811
    questions, server = write_set(tmp_path / "set.jsonl", QUESTIONS[:1]), serve("A")
    flags = ["--setting=vlm=openai:m", f"--setting=base_url={server.url}", "--method=direct"]
    flags += ["--scheduler", client.scheduler.address]
    with get_task_stream(client) as stream:
        assert main(["eval", str(questions), str(clips), *flags]) == 0
    assert len(stream.data) == 1
    assert "1/1" in capsys.readouterr().out


def test_a_worker_killed_midway_loses_and_repeats_nothing(evaluate, session, client, tmp_path):
    alone, out = evaluate("direct"), tmp_path / "results.jsonl"
    session.configure(vlm=LoggingEye(log := tmp_path / "calls", fatal_colour="red"))
    report = evaluate("direct", client=client, out=out, cache=False)
    assert log.with_suffix(".killed").exists()
    assert marks(report) == marks(alone)
    assert len(log.read_text().splitlines()) == len(QUESTIONS)
    written = [json.loads(line)["id"] for line in out.read_text().splitlines()[2:]]
    assert sorted(written) == sorted(row["id"] for row in QUESTIONS)


def test_a_question_that_kills_every_worker_is_left_out(evaluate, session, client, monkeypatch):
    """Both workers die at once here, so the last question has to wait for a new one."""
    monkeypatch.setattr("vurf_nb.evaluation.cluster.MAX_DEATHS_A_QUESTION", 2)

    class Fatal(Eye):
        def chat(self, messages, **more):
            if FIRST in messages[-1].text:
                os.kill(os.getpid(), signal.SIGKILL)
            return super().chat(messages, **more)

    session.configure(vlm=Fatal())
    with pytest.warns(vurf.VurfWarning, match="Each worker that took this question died"):
        report = evaluate("direct", client=client, limit=2)
    assert [result.right for result in report.results] == [None, True]
