"""Instructions and replies that the planning tests share."""

import vurf_nb as vurf
from tests.fakes import ScriptedChat

QUESTION = "What does the clown do after the bell rings?"
SOUND = (
    'SPAN=GROUND(video=VIDEO,query="the bell rings")\n'
    "CLIP=TRIM_AFTER(video=VIDEO,interval=SPAN)\n"
    'ANSWER=VQA(video=CLIP,question="What does the clown do?")'
)
FAULTY = SOUND.replace("GROUND", "GRUOND")
DIRECT = f'ANSWER=VQA(video=VIDEO,question="{QUESTION}")'
CONTEXT_FREE = (
    'BELL=FIND_EVENT(video=VIDEO,text="bell")\nLATER=SKIP_PAST(VIDEO,BELL)\n'
    'ANSWER=VQA(video=LATER,question="What happens?")'
)


def planned(*replies, instruction=QUESTION, videos=1, refine=False, **settings):
    """The plan, and the scripted model."""
    model = ScriptedChat(*replies)
    return vurf.Session(planner=model, **settings).plan(instruction, videos, refine=refine), model


def stages(plan):
    return [attempt.stage for attempt in plan.attempts]


def refiner(merged=SOUND):
    """Proposes `merged` for QUESTION, and stands by any other program."""

    def reply(messages):
        if "Invent whatever" in messages[-1].text:
            return CONTEXT_FREE
        return merged if QUESTION in messages[-1].text else messages[-2].text

    return ScriptedChat(reply)


def write_set(folder):
    """Two examples, of which the second can be bettered."""
    plain = 'Instruction: Who waves?\nANSWER=VQA(video=VIDEO,question="Who waves?")'
    (path := folder / "set.txt").write_text(f"{plain}\n\nInstruction: {QUESTION}\n{DIRECT}\n")
    return path
