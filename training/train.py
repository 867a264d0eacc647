"""Train the built-in judge's classifier: python -m training.train [FOLDER]"""

import argparse
import json
import random
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from leakrate.judges.classifier.network import Classifier
from leakrate.judges.classifier.stand_ins import WEIGHTS_FILE
from leakrate.judges.classifier.thresholds import DATA
from leakrate.judges.classifier.windows import Encoder
from training.calibrating import calibrate
from training.composing import composed
from training.corpus import NOTICES, Example, examples
from training.exporting import export
from training.fitting import batches, fit
from training.network import Network, base_tokenizer
from training.prose import prose_examples
from training.rows import Row, rows_of
from training.stand_ins import fit_stand_ins
from training.variations import inside_prose, varied

EPOCHS = 3
# Each epoch takes all the served conversations, and this share of the short ones and the prose.
SHARE_OF_THE_OTHERS = 0.5
PACES = (1, 0.6, 0.45)
SHARE_OF_THE_EARLIER, USES_OF_THE_LATE = 0.45, 2
THREADS = 2
_STEPS_BETWEEN_LINES = 100


def train(conversations: list[Example], folder: Path, epochs: int) -> None:
    """On the written conversations, then with the composed ones, and then with the late ones."""
    torch.set_num_threads(THREADS)
    torch.manual_seed(0)
    late = [each for each in conversations if each.is_late]
    conversations = [each for each in conversations if not each.is_late]
    tokenizer, network = base_tokenizer(), Network()
    encoder, descriptions = Encoder(tokenizer), [each.description for each in conversations]
    conversations += (prose := list(prose_examples(descriptions)))
    rng = random.Random(0)
    steps = [step for _ in range(epochs) for step in _epoch(conversations, [], encoder, rng)]
    _fit(network, steps, PACES[0])
    torch.manual_seed(1)
    rng = random.Random(1)
    plain = list(composed(descriptions, rng))
    plain += inside_prose(plain, prose, rng)
    _fit(network, _epoch(conversations, plain, encoder, rng), PACES[1])
    torch.manual_seed(2)
    rng = random.Random(2)
    plain = list(composed(descriptions, rng))
    plain += inside_prose(plain, prose, rng)
    conversations, plain = (
        [each for each in earlier if rng.random() < SHARE_OF_THE_EARLIER]
        for earlier in (conversations, plain)
    )
    for _ in range(USES_OF_THE_LATE):
        conversations += late
        plain += composed(descriptions, rng, "late/*.txt")
    _fit(network, _epoch(conversations, plain, encoder, rng), PACES[2])
    export(network, tokenizer, folder)


def _epoch(
    conversations: list[Example], plain: list[Example], encoder: Encoder, rng: random.Random
) -> list[list[Row]]:
    drawn = [e for e in conversations if e.is_served or rng.random() < SHARE_OF_THE_OTHERS]
    # Tagged replies are few and short, so they are seen twice.
    drawn += [e for e in drawn if e.is_served and e.tags and not e.leaks]
    groups = [rows_of(example, encoder, rng) for example in varied(drawn, rng)]
    return batches(groups + [rows_of(example, encoder, rng) for example in plain], rng)


def _fit(network: Network, steps: list[list[Row]], pace: float) -> None:
    print(f"{sum(len(row.window.ids) for step in steps for row in step):,} tokens", flush=True)
    began, total = time.monotonic(), 0.0
    for number, loss in enumerate(fit(network, steps, pace), 1):
        total += loss
        if number % _STEPS_BETWEEN_LINES == 0:
            took, mean, total = time.monotonic() - began, total / _STEPS_BETWEEN_LINES, 0.0
            print(f"Step {number} of {len(steps)}: loss {mean:.3f}, {took:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--epochs", type=int, default=EPOCHS, help="0 keeps the network")
    options = parser.parse_args()
    conversations = list(examples())
    seen = [each for each in conversations if not each.is_held_out]
    if options.epochs:
        options.folder.mkdir(exist_ok=True)
        train(seen, options.folder, options.epochs)
    classifier = Classifier(options.folder)
    np.save(options.folder / WEIGHTS_FILE, fit_stand_ins(seen, list(examples(NOTICES)), classifier))
    fitted = calibrate([each for each in conversations if each.is_held_out], classifier)
    (options.folder / "thresholds.json").write_text(json.dumps(asdict(fitted), indent=2) + "\n")


if __name__ == "__main__":
    main()
