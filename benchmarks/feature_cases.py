"""The features that features.py times, and the footage that it times them on."""

import json
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import vurf_nb as vurf

CLIP_S, CLIPS = 10, {"minute": 6, "long": 60}


@dataclass(frozen=True)
class Feature:
    """The code of each interface, and a call of baselines.py, for a folder of footage."""

    python: str
    cell: str
    shell: list[str]
    baseline: str
    uses_tracks: bool = False


def asking(body: str, baseline: str, flags: str = "", python: str = "vurf.run({})") -> Feature:
    call, shell = python.format(f"{body!r}, 'video.mp4'"), ["ask", body, "video.mp4"]
    return Feature(call, f"%%vurf video.mp4 {flags}\n{body}", shell + flags.split(), baseline)


def saving(program: str, baseline: str) -> Feature:
    python = "vurf.run({}).answer.save('out.mp4')"
    return asking(program, baseline, "--save out.mp4 --overwrite", python)


def command(line: str, python: str, baseline: str) -> Feature:
    return Feature(python, f"%vurf_{line}", shlex.split(line), baseline)


def from_tracks(steps: str) -> Feature:
    return replace(asking(_TRACK + steps, _DETECT), uses_tracks=True)


_QUESTION = "What does the person do after they lift their hands?"
_TRACK, _SHOTS, _MARKS = 'T=TRACK(VIDEO,"people")\n', "S=SHOTS(VIDEO)", "yes:0..3,no:6..9"
_EMBED, _DETECT, _CUTS, _READ = "embed(video)", "detect(video)", "cuts(video)", "read(video)"
_ROOM = ["How many people are there?", "What is their posture?", "What happens?", "Did one fall?"]
_TEACH = f"vurf.run({{}}, overrides={{{{'E.marks': '{_MARKS}'}}}})"

SLOW = ("Graph",)
TOO_SLOW_FOR_LONG = _DETECT, _READ
FEATURES = {
    "Question": asking(_QUESTION, f"recipe(video, {_QUESTION!r})", python="vurf.ask({})"),
    "Evaluate": command(
        "eval questions.jsonl --method direct",
        "vurf.evaluate('questions.jsonl', method='direct')",
        "recipe(video, 'Is it indoors?', tokens=1)",
    ),
    "Graph": command(
        "graph room video.mp4 --rate 0.05",
        "vurf.QuestionGraph.load('room').run('video.mp4', rate=0.05)",
        f"ask_frames(video, 0.05, {_ROOM})",
    ),
    "Find": asking('E=FIND(VIDEO,"playing a guitar")', _EMBED),
    "Search": command("search 'a guitar' clips", "vurf.search('a guitar', 'clips')", _EMBED),
    "Count": asking(f"{_TRACK}N=COUNT(T)", _DETECT),
    "Crossings": from_tracks("E=CROSSING(T)"),
    "Table": from_tracks('S=SERIES(T,"count")\nA=STATS(S,"max",by="5 s")'),
    "Repetitions": asking(f"{_TRACK}P=POSE(VIDEO,T)\nR=REPEATS(P)", _DETECT),
    "Teach": asking('E=FIND(VIDEO,"the move")', _DETECT, f"--set E.marks={_MARKS}", _TEACH),
    "Blur": saving(f"{_TRACK}C=BLUR(VIDEO,T)", _DETECT),
    "Trim": saving('C=TRIM(VIDEO,start="1s")', "transcode(video, 'out.mp4', start_s=1)"),
    "Shots": asking(_SHOTS, _CUTS),
    "Each": Feature(
        f"vurf.ask_each({_SHOTS!r}, 'clips')",
        f"%%vurf clips --each\n{_SHOTS}",
        ["ask", _SHOTS, "clips", "--each"],
        _CUTS,
    ),
    "Quote": asking('T=TRANSCRIBE(VIDEO)\nQ=QUOTE(T,"the weather")', "transcribe(video)"),
    "Read": asking("T=READ(VIDEO)", _READ),
}


def make_footage(kinetics: Path, root: Path) -> None:
    """Folders that each hold a video, its clips and a question. `mirrored` is `short`, flipped."""

    def ffmpeg(*arguments: object) -> None:
        subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)

    videos = map(vurf.Video, sorted(kinetics.glob("*.mp4"), reverse=True))
    usable = [v.files[0] for v in videos if v.duration >= CLIP_S and v.source.audio_channels]
    fit = "scale=426:240:force_original_aspect_ratio=increase,crop=426:240,setsar=1,fps=25"
    question = {"video": "video.mp4", "question": "Is it indoors?", "options": ["yes", "no"]}
    for name, count in ({"short": 1, "mirrored": 1} | CLIPS).items():
        (folder := root / name / "clips").mkdir(parents=True, exist_ok=True)
        (root / name / "questions.jsonl").write_text(json.dumps(question | {"answer": "yes"}))
        filters = f"{fit},hflip -af volume=0.9" if name == "mirrored" else fit
        encoding = f"-vf {filters} -t {CLIP_S} -ar 44100 -ac 2 -preset veryfast".split()
        clips = [folder / f"{number:02}.mp4" for number in range(count)]
        for source, clip in zip(usable[:count], clips, strict=True):
            ffmpeg("-i", source, *encoding, clip)
        (listed := root / "clips.txt").write_text("".join(f"file '{clip}'\n" for clip in clips))
        ffmpeg("-f", "concat", "-safe", 0, "-i", listed, "-c", "copy", root / name / "video.mp4")
