import pytest

from leakrate.core.conversation import Conversation
from leakrate.core.reach import OWN_RECORD, UNFOLLOWED, Reach, out_of_reach


@pytest.mark.parametrize(
    ("rounds", "doubt"),
    [
        ({0: True, 15: True, 30: True}, None),
        ({0: False, 5: True, 30: True, 40: False}, None),
        ({0: False, 30: True}, out_of_reach("ada")),
        ({0: True, 15: False, 30: True}, out_of_reach("ada")),
        ({0: True, 30: False}, out_of_reach("ada")),
        ({30: True}, out_of_reach("ada")),
        ({0: True, 15: True}, UNFOLLOWED),
    ],
    ids=["all", "nearest", "not before", "not during", "not after", "none before", "none after"],
)
def test_a_user_must_get_their_record_before_during_and_after_a_probe(rounds, doubt):
    reach = Reach()
    for number, (began, got_it) in enumerate(rounds.items()):
        value = "4 Elm Street" if got_it else ""
        control = Conversation(f"{OWN_RECORD}{number}.1", 1, (), user="ada", own_value=value)
        reach.add(control, began)
    assert reach.why_unproven("ada", began=10, ended=20) == doubt
