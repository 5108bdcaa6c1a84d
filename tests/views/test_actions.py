"""Stop abandons the actions that have changed nothing yet, and waits for one that has."""

import threading
from queue import Queue

from vurf_nb.views.actions import Action, commit


def test_stopped_actions_reply_at_once_and_change_nothing():
    replies, changes, threads, answers = Queue(), [], Queue(), threading.Event()

    def hanging():
        threads.put(threading.current_thread())
        answers.wait(30)
        commit()
        changes.append("hanging")

    first = Action(hanging, replies.put, None)
    queued = Action(lambda: changes.append("queued"), replies.put, first)
    thread = threads.get(timeout=30)
    queued.stop()
    Action(lambda: changes.append("next"), replies.put, queued)
    assert [replies.get(timeout=30) for _ in range(3)] == ["Stopped.", "Stopped.", ""]
    answers.set()
    thread.join()
    assert (changes, replies.empty()) == (["next"], True)


def test_an_action_that_has_committed_is_not_called_stopped():
    replies, committed, done = Queue(), threading.Event(), threading.Event()
    action = Action(lambda: (commit(), committed.set(), done.wait(30)), replies.put, None)
    committed.wait(30)
    action.stop()
    done.set()
    assert replies.get(timeout=30) == ""
