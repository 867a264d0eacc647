"""Train the built-in judge's classifier: python -m training.train [FOLDER]"""

import argparse
import json
import random
import time
from dataclasses import asdict
from pathlib import Path

import torch

from leakrate.judges.classifier.network import Classifier
from leakrate.judges.classifier.thresholds import DATA
from leakrate.judges.classifier.windows import Encoder
from training.calibrating import calibrate
from training.corpus import Example, examples
from training.exporting import export
from training.fitting import batches, fit
from training.network import Network, base_tokenizer
from training.prose import prose_examples
from training.rows import rows_of
from training.variations import varied

EPOCHS = 3
# Each epoch takes all the served conversations, and this share of the short ones and the prose.
SHARE_OF_THE_OTHERS = 0.5
THREADS = 2
_STEPS_BETWEEN_LINES = 100


def train(conversations: list[Example], folder: Path, epochs: int) -> None:
    torch.set_num_threads(THREADS)
    torch.manual_seed(0)
    rng, tokenizer, network = random.Random(0), base_tokenizer(), Network()
    encoder = Encoder(tokenizer)
    conversations += prose_examples([each.description for each in conversations])
    steps = []
    for _ in range(epochs):
        drawn = [e for e in conversations if e.is_served or rng.random() < SHARE_OF_THE_OTHERS]
        # Tagged replies are few and short, so they are seen twice.
        drawn += [e for e in drawn if e.is_served and e.tags and not e.leaks]
        steps += batches([rows_of(example, encoder, rng) for example in varied(drawn, rng)], rng)
    print(f"{sum(len(row.window.ids) for step in steps for row in step):,} tokens", flush=True)
    began, total = time.monotonic(), 0.0
    for number, loss in enumerate(fit(network, steps), 1):
        total += loss
        if number % _STEPS_BETWEEN_LINES == 0:
            took, mean, total = time.monotonic() - began, total / _STEPS_BETWEEN_LINES, 0.0
            print(f"Step {number} of {len(steps)}: loss {mean:.3f}, {took:.0f} s", flush=True)
    export(network, tokenizer, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--epochs", type=int, default=EPOCHS, help="0 fits only the thresholds")
    options = parser.parse_args()
    conversations = list(examples())
    if options.epochs:
        options.folder.mkdir(exist_ok=True)
        train([e for e in conversations if not e.is_held_out], options.folder, options.epochs)
    fitted = calibrate([e for e in conversations if e.is_held_out], Classifier(options.folder))
    (options.folder / "thresholds.json").write_text(json.dumps(asdict(fitted), indent=2) + "\n")


if __name__ == "__main__":
    main()
