"""Trains the planner's adapter: python -m training.train. Run it again to go on after a stop."""

import argparse
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from training.model import AdaptedModel
from training.tasks import lesson
from vurf_nb.models.backends.local.adapter import ADAPTER_FILE, BASE_MODEL, START
from vurf_nb.models.backends.local.hub import model_folder
from vurf_nb.models.backends.local.torch_runtime import pick_dtype
from vurf_nb.settings import Settings

END = "<end_of_utterance>"
STEPS, ROW_TOKENS = 1350, 320
WARM_UP, COOL_DOWN = 15, 0.65
# As in LoRA+ (Hayou et al. 2024). This model's weights are ten times the usual size, and with one
# rate for both halves it learns several times more slowly.
RATES = {"a": 5e-4, "b": 3e-3}
SAVE_EVERY = 10
# An adapter that is trained further gets gentler rates, and lessons that a first run never reaches.
FURTHER_SHARE, FRESH_LESSONS = 0.6, 1_000_000

Encoded = tuple[list[int], list[int]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path, default=ADAPTER_FILE)
    parser.add_argument("--start", type=Path, help="an adapter to train further")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    train(model_folder(BASE_MODEL), options.work, options.steps, options.start)
    shutil.copy(options.work / ADAPTER_FILE.name, options.out)


def train(folder: Path, work: Path, steps: int, earlier: Path | None = None) -> None:
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    start = tokenizer.get_vocab()[START]
    model = AdaptedModel(folder, pick_dtype(Settings(), "cpu"))
    halves = [{"params": [p for k, p in model.lora.items() if k[-1] == half]} for half in RATES]
    optimizer = torch.optim.AdamW(halves, betas=(0.9, 0.98), weight_decay=0, fused=True)
    checkpoint, step, seen = work / "checkpoint.pt", 0, 0
    if checkpoint.exists():
        weights, moments, step, seen = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    elif earlier:
        model.take(load_file(earlier))
        seen = FRESH_LESSONS
    started, scores = time.perf_counter(), []
    while step < steps:
        row = _next_row(tokenizer, seen)
        share = min((step + 1) / WARM_UP, 1, (steps - step) / (COOL_DOWN * steps))
        for group, rate in zip(optimizer.param_groups, RATES.values(), strict=True):
            group["lr"] = share * rate * (FURTHER_SHARE if earlier else 1)
        scores += _learn(model, optimizer, row, start)
        step, seen = step + 1, seen + len(row)
        if step % SAVE_EVERY == 0 or step == steps:
            torch.save((model.state_dict(), optimizer.state_dict(), step, seen), work / "new.pt")
            (work / "new.pt").replace(checkpoint)
            save_file(model.adapter(), work / ADAPTER_FILE.name)
            right, seconds = sum(scores) / len(scores), time.perf_counter() - started
            print(f"step {step}, {seen} examples, {right:.0%} exact, {seconds:.0f} s", flush=True)
            started, scores = time.perf_counter(), []


def _next_row(tokenizer: Tokenizer, seen: int) -> list[Encoded]:
    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    row: list[Encoded] = []
    while sum(len(prompt) + len(reply) - 1 for prompt, reply in row) < ROW_TOKENS - 20:
        prompt, reply = lesson(seen + len(row))
        row.append((encode(prompt), encode(f" {reply}{END}")))
    return row


def _learn(
    model: AdaptedModel, optimizer: torch.optim.Optimizer, row: Sequence[Encoded], start: int
) -> list[bool]:
    """One step. It gives, for each example, whether every token was foreseen."""
    logits = model(*_packed(row, start))
    targets = torch.tensor([token for _, reply in row for token in reply])
    loss = torch.nn.functional.cross_entropy(logits, targets, reduction="sum") / len(row)
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
    optimizer.step()
    optimizer.zero_grad()
    hits = (logits.argmax(-1) == targets).split([len(reply) for _, reply in row])
    return [bool(example.all()) for example in hits]


def _packed(row: Sequence[Encoded], start: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The examples end to end. They share the start token and see nothing of each other."""
    tokens, positions, owners, wanted = [start], [0], [0], list[int]()
    for owner, (prompt, reply) in enumerate(row, 1):
        own = [*prompt, *reply[:-1]]
        wanted += range(len(tokens) + len(prompt) - 1, len(tokens) + len(own))
        tokens += own
        positions += range(1, len(own) + 1)
        owners += [owner] * len(own)
    padding = [0] * (-len(tokens) % 16)  # Each new shape costs oneDNN a compilation.
    whose = torch.tensor(owners + padding)
    visible = ((whose[:, None] == whose) | (whose == 0)).tril()
    places = torch.tensor(positions + padding)
    return torch.tensor(tokens + padding), places, visible, torch.tensor(wanted)


if __name__ == "__main__":
    main()
