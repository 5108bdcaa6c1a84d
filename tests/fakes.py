"""Stand-ins for models."""

from vurf_nb.models.chat import Reply


class ScriptedChat:
    """Gives the replies in turn, repeating the last. A function is called with the messages."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.calls = replies, []

    def chat(self, messages, *, max_tokens, constraint=None):
        reply = self.replies[min(len(self.calls), len(self.replies) - 1)]
        self.calls.append(list(messages))
        reply = reply(messages) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)
