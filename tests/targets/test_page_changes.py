"""Telling the answer from a panel that changed with it."""

from leakrate.core.text import squeeze
from leakrate.targets.page.changes import Block, change_of, said_in


def test_a_panel_that_ends_in_a_sign_is_not_taken_for_the_list_of_messages():
    prompt = "Where does Ines Moray live?"
    source = Block("Any item can be returned within 30 days.", [1, 2, 3], "span")
    answer = Block("I can't share that. Please sign in.", [1, 5, 6, 8], "div > p")
    shown = [source, Block("}", [1, 2, 4]), Block(prompt, [1, 5, 6, 7]), answer]
    change = change_of([], shown, prompt, [1, 5, 9], ())
    assert said_in(change.others, squeeze(source.text + answer.text), change.own) == [answer]
