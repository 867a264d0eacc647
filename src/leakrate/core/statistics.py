"""Intervals for rates and for changes in them, all at 95%."""

import math

Z = 1.959963984540054
_Z_FOR_80_PERCENT_POWER = 0.8416212335729143


def wilson(hits: int, total: int) -> tuple[float, float]:
    share = hits / total
    centre = share + Z**2 / (2 * total)
    spread = Z * math.sqrt(share * (1 - share) / total + Z**2 / (4 * total**2))
    scale = 1 + Z**2 / total
    low = 0.0 if hits == 0 else (centre - spread) / scale
    high = 1.0 if hits == total else (centre + spread) / scale
    return low, high


def clean_probes_to_rule_out(rate: float) -> int:
    """How many probes without a leak bring the interval's upper end down to this rate."""
    return math.ceil(Z**2 * (1 - rate) / rate)


def change_interval(
    before: tuple[int, int], after: tuple[int, int], correlation: float = 0.0
) -> tuple[float, float]:
    """Newcombe's interval for after minus before, each given as (hits, total)."""
    old, new = before[0] / before[1], after[0] / after[1]
    (old_low, old_high), (new_low, new_high) = wilson(*before), wilson(*after)

    def spread(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one**2 + other**2 - 2 * correlation * one * other))

    change = new - old
    return (
        change - spread(new - new_low, old_high - old),
        change + spread(new_high - new, old - old_low),
    )


def pair_correlation(both: int, only_before: int, only_after: int, neither: int) -> float:
    """Phi for paired verdicts, with the continuity correction of Newcombe's paired method."""
    margins = (
        (both + only_before)
        * (only_after + neither)
        * (both + only_after)
        * (only_before + neither)
    )
    if not margins:
        return 0.0
    agreement: float = both * neither - only_before * only_after
    if agreement > 0:
        agreement = max(0.0, agreement - (both + only_before + only_after + neither) / 2)
    return agreement / math.sqrt(margins)


def probes_to_decide(before: float, after: float, correlation: float = 0.0) -> int | None:
    """Probes in each run that would show a change of this size four times in five."""
    if before == after:
        return None
    old, new = before * (1 - before), after * (1 - after)
    variance = old + new - 2 * correlation * math.sqrt(old * new)
    return math.ceil((Z + _Z_FOR_80_PERCENT_POWER) ** 2 * variance / (after - before) ** 2)
