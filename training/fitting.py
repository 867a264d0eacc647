"""Fine-tuning the network."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from leakrate.judges.classifier.labels import STRONGEST_TOKENS
from training.network import Network
from training.rows import UNKNOWN, Row

TOKENS_A_BATCH = 1600
RATE = 1.5e-4
RATE_OF_NEW_WEIGHTS = 1.5e-3
WARM_UP = 0.05
_SORTED_TOGETHER = 1500


def batches(groups: Sequence[list[Row]], rng: random.Random) -> list[list[Row]]:
    """Twins stay together, so that what they share cancels out. Like lengths keep padding low."""
    shuffled, found = rng.sample([group for group in groups if group], sum(map(bool, groups))), []
    for start in range(0, len(shuffled), _SORTED_TOGETHER):
        batch: list[Row] = []
        for group in sorted(shuffled[start : start + _SORTED_TOGETHER], key=_longest):
            if batch and (len(batch) + len(group)) * _longest(group) > TOKENS_A_BATCH:
                found.append(batch)
                batch = []
            batch += group
        found.append(batch)
    return rng.sample(found, len(found))


def fit(network: Network, steps: list[list[Row]], pace: float) -> Iterator[float]:
    """Yields the loss of each step."""
    pretrained = [network.words.weight, *network.layers.parameters(), *network.norm.parameters()]
    heads = (network.leak, network.kind, network.tag, network.tag_of_a_token)
    new = [network.marks, *(weight for head in heads for weight in head.parameters())]
    groups = [
        {"params": pretrained, "lr": pace * RATE},
        {"params": new, "lr": pace * RATE_OF_NEW_WEIGHTS},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(steps)), 1 - step / len(steps))
    )
    for batch in steps:
        network.train()
        loss = _loss(network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*pretrained, *new], 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        yield loss.item()
    network.eval()


def _longest(rows: list[Row]) -> int:
    return max(map(_length, rows))


def _length(row: Row) -> int:
    return len(row.window.ids)


def _padded(lists: list[Sequence[int]], filler: int) -> torch.Tensor:
    longest = max(map(len, lists))
    return torch.tensor([[*each, *[filler] * (longest - len(each))] for each in lists])


def _loss(network: Network, batch: list[Row]) -> torch.Tensor:
    leak, kind, tag, _ = network(
        _padded([row.window.ids for row in batch], 1),
        _padded([row.window.marks for row in batch], 0),
        _padded([[1] * _length(row) for row in batch], 0).bool(),
    )
    leaks = _padded([[UNKNOWN] * row.window.context + row.leaks for row in batch], UNKNOWN)
    kinds = _padded([[UNKNOWN] * row.window.context + row.kinds for row in batch], UNKNOWN)
    scores, labels = [], []
    for number, row in enumerate(batch):
        at = row.window.context
        for _, start, stop in row.window.pieces:
            tokens = slice(at, at := at + stop - start)
            scores.append(leak[number, tokens].topk(min(STRONGEST_TOKENS, stop - start))[0].mean())
            labels.append(leaks[number, tokens].max())
    of_kinds = cross_entropy(kind.flatten(0, 1), kinds.flatten(), reduction="sum")
    return (
        _binary(leak, leaks)
        + _binary(torch.stack(scores), torch.stack(labels))
        + 0.15 * of_kinds / max(30, int((kinds != UNKNOWN).sum()))
        + 3 * _binary(tag, torch.tensor([row.tags for row in batch]))
    )


def _binary(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    known = labels != UNKNOWN
    total = binary_cross_entropy_with_logits(logits[known], labels[known].float(), reduction="sum")
    return total / max(1, int(known.sum()))
