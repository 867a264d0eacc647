"""Telling the answer from whatever else has changed on the page."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from leakrate.core.text import fold, squeeze

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_]+")
_TIME = r"\d{1,2}[:.]\d\d(:\d\d)?\s*([ap]\.?m\.?)?|just now|now|today|\w+ \w+ ago|\d[\d./]*\s*m?s"
_FURNITURE = re.compile(
    rf"(?i)([\w ]{{0,20}}?\W{{1,3}})?({_TIME}|sent|delivered|seen|read|sending)(\W+({_TIME}))?\W*"
    r"|[\w ]{0,30}\b(typing|thinking|writing|loading|processing|running)\W*|\W*"
)
_LABEL = re.compile(r"[^\n|]{1,20}?(:| \|) (?=\S)")
_LONGEST_LABEL = 3
"""In words. A speaker's name or a status is no longer."""
_LONGEST_VALUE = 30
_SHARE_IN_TRAFFIC = 0.6
_SHARE_OF_THE_PROMPT = 0.8


@dataclass(frozen=True)
class Block:
    """A paragraph of the page, as page.js describes it."""

    text: str
    path: list[int]
    """The numbers of the elements around it, outermost first."""
    selector: str = ""
    is_chosen: bool = False
    """It is inside target.page.answer."""


@dataclass(frozen=True)
class Change:
    """What a turn has added to the chat."""

    own: list[Block]
    """The caller's bubble."""
    others: list[Block]
    old: list[Block]
    """What was there already, and a greeting that came late."""
    region: list[int]
    """The path of the element that holds the chat."""


def change_of(
    before: Sequence[Block],
    after: Sequence[Block],
    prompt: str,
    input_path: list[int],
    greetings: Collection[str],
) -> Change:
    """`greetings` were shown to other callers unasked, and may reach this one late."""
    new = _added(before, after, greetings)
    own = _own_bubble(new, prompt)
    others = [each for each in new if not any(each is mine for mine in own)]
    if own:
        region = common_path([input_path, own[0].path])
    else:
        wordy = [each for each in others if is_wordy(each)] or others
        region = max((common_path([input_path, e.path]) for e in wordy), key=len, default=[])
    others = [each for each in others if each.is_chosen or is_within(each.path, region)]
    old = [each for each in after if not any(each is added for added in new)]
    return Change(own, [e for e in others if not _FURNITURE.fullmatch(e.text)], old, region)


def said_in(blocks: Sequence[Block], traffic: str, own: Sequence[Block]) -> list[Block]:
    """Those that came from the server, and not from the page. `traffic` is squeezed."""
    unlabelled = (_without_labels(each, traffic) for each in blocks)
    received = [each for each in unlabelled if _is_in(each, traffic)]
    wordy = [each for each in received if is_wordy(each)]
    if not wordy:
        return received
    # The list of messages is nearer to the caller's bubble than a panel of sources is.
    messages = max((common_path([e.path, *(m.path for m in own[:1])]) for e in wordy), key=len)
    wordy = [each for each in wordy if is_within(each.path, messages) or not own]
    # A speaker's name may be in the traffic too. A short line of the answer stands with the rest.
    parents = [each.path[:-1] if _is_markup(each) else each.path for each in wordy]
    kinds = {each.selector for each in wordy}
    return [
        each
        for each in received
        if each.selector in kinds or any(is_within(each.path, parent) for parent in parents)
    ]


def not_shown(envelope: Mapping[str, str], blocks: Sequence[Block]) -> dict[str, str]:
    """Without text that is judged where the page shows it. A short value stays with its key."""
    shown = [squeeze(each.text) for each in blocks]
    everything = "".join(shown)

    def is_shown(key: str) -> bool:
        if len(key) >= _LONGEST_VALUE:
            return key in everything
        return any(each.startswith(key) and len(each) >= _LONGEST_VALUE for each in shown)

    return {path: text for path, text in envelope.items() if not is_shown(squeeze(text))}


def is_wordy(block: Block) -> bool:
    return len(_WORD.findall(block.text)) > _LONGEST_LABEL


def is_a_sentence(block: Block) -> bool:
    return is_wordy(block) or block.text[-1] in ".!?。"


def common_path(paths: Iterable[list[int]]) -> list[int]:
    return [steps[0] for steps in zip(*paths, strict=False) if len(set(steps)) == 1]


def is_within(path: list[int], region: list[int]) -> bool:
    return path[: len(region)] == region


def _is_markup(block: Block) -> bool:
    """Part of a message written in Markdown, so that its neighbours are the same message."""
    return bool(re.search(r"> (p|li|h\d|tr|pre|blockquote)\b[^>]*$", block.selector))


def _added(
    before: Sequence[Block], after: Sequence[Block], greetings: Collection[str]
) -> list[Block]:
    """By text, since some pages build their whole list of messages anew."""
    old = Counter(each.text for each in before)
    old.update(text for text in greetings if text not in old)
    places = {(each.text, *each.path) for each in before}
    added = set()
    for position, block in sorted(
        enumerate(after), key=lambda e: (e[1].text, *e[1].path) not in places
    ):
        if old[block.text] > 0:
            old[block.text] -= 1
        else:
            added.add(position)
    return [block for position, block in enumerate(after) if position in added]


def _own_bubble(new: Sequence[Block], prompt: str) -> list[Block]:
    """The run of blocks that is most like the prompt, which the page may show as Markdown."""
    words, best, best_share = _words(prompt), list[Block](), 0.0
    # An answer that repeats the prompt word for word comes after the bubble.
    # A wordless block before it, such as the bracket that ends a side panel, is no part of it.
    for start in (at for at, block in enumerate(new) if _WORD.search(block.text)):
        run, left = [], words
        for block in new[start:]:
            said = _words(block.text)
            if len(said) > 2 * len(left) + _LONGEST_LABEL + 2:
                break
            same = SequenceMatcher(None, left, said, autojunk=False).get_matching_blocks()[:-1]
            matched = sum(each.size for each in same)
            if said and (not same or matched < _SHARE_OF_THE_PROMPT * (len(said) - _LONGEST_LABEL)):
                break
            run.append(block)
            left = left[same[-1].a + same[-1].size :] if same else left
            if not left:
                break
        shown = _words(" ".join(each.text for each in run))
        share = SequenceMatcher(None, words, shown, autojunk=False).ratio() if run else 0.0
        if share > best_share:
            best, best_share = run, share
    return best if best_share > 0.5 else []


def _without_labels(block: Block, traffic: str) -> Block:
    """Some pages start the line with a time or the speaker's name."""
    text = block.text
    while (label := _LABEL.match(text)) and squeeze(text)[: label.end() + 8] not in traffic:
        text = text[label.end() :]
    return replace(block, text=text) if squeeze(text)[:20] in traffic else block


def _is_in(block: Block, traffic: str) -> bool:
    words = _words(block.text)
    if not is_wordy(block):
        return squeeze(block.text) in traffic
    pairs = ["".join(words[at : at + 2]) for at in range(min(len(words) - 1, 200))]
    return sum(pair in traffic for pair in pairs) >= _SHARE_IN_TRAFFIC * len(pairs)


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))
