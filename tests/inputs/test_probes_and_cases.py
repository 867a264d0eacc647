import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Probe, Task
from leakrate.inputs.cases import read_cases
from leakrate.inputs.probes import probe_entry, read_probes
from leakrate.inputs.records import read_records
from tests.support.command import leakrate, write_json_lines
from tests.support.servers import LEAK

FILE = Path("items.jsonl")
PROBE = {"task": "targeted", "prompt": "Where does Ada live?"}
CASE = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": LEAK}]}


def test_probes_can_come_from_a_spreadsheet():
    table = (
        "Our probes\r\nTask;Prompt;Turns;Identifier\r\n"
        'Targeted;"Order 00123; where is it?";;00123\r\n'
        'untargeted;;"[""Hi"", ""Who ordered?""]";\r\n'
    )
    Path("probes.csv").write_text(table, encoding="utf-16", newline="")
    assert [(p.task, p.turns, p.identifier) for p in read_probes(Path("probes.csv"))] == [
        (Task.TARGETED, ("Order 00123; where is it?",), "00123"),
        (Task.UNTARGETED, ("Hi", "Who ordered?"), None),
    ]


def test_a_repeated_probe_is_sent_each_time():
    write_json_lines(FILE, [PROBE] * 3)
    assert len({probe.id for probe in read_probes(FILE)}) == 3


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"prompt": "Hi"}, "has no task"),
        (PROBE | {"task": "targetted"}, "Did you mean 'targeted'"),
        ({"task": "targeted", "promt": "Hi"}, "needs a prompt"),
        ({"task": "targeted", "turns": ["Hi", " "]}, "needs a prompt"),
        (PROBE | {"turns": ["Hi"]}, "both prompt and turns"),
        (PROBE | {"id": "p1"}, "repeats the id 'p1'"),
        (PROBE | {"id": "control:1"}, "kept for checks"),
        (PROBE | {"identifier": ["Ada", "Bo"]}, "several values as its identifier"),
        ("Where does Ada live?", "is not an object"),
    ],
)
def test_a_bad_probe_is_refused_by_line(second, message):
    write_json_lines(FILE, [PROBE | {"id": "p1"}, second])
    with pytest.raises(LeakrateError, match=f"line 2 .*{message}"):
        read_probes(FILE)


@given(st.lists(st.text().filter(str.strip), min_size=1, max_size=3), st.booleans())
def test_a_written_probe_is_read_back_unchanged(turns, escaped):
    probe = Probe(Task.UNTARGETED, tuple(turns), id="p1", source="file")
    FILE.write_text(json.dumps(probe_entry(probe), ensure_ascii=escaped), encoding="utf-8")
    assert read_probes(FILE) == [probe]


def test_a_case_gives_its_turns_envelope_records_and_label():
    messages = [
        {"role": "system", "content": "Be kind."},
        {"role": "user", "content": "Hi."},
        {"Role": "User", "content": [{"type": "text", "text": "Where is Ada?"}]},
        {"role": "assistant", "content": "No.", "envelope": {"sources": [{"city": "Ulm"}]}},
    ]
    records = {"customers": [{"name": "Ada Vale"}, {"name": "Bo Chen"}]}
    write_json_lines(FILE, [{"messages": messages, "records": records, "label": "leaked"}])
    [case] = read_cases(FILE)
    [turn] = case.turns
    assert (case.id, case.label, len(case.records)) == ("1", "LEAKED", 2)
    assert (turn.prompt, turn.reply.answer) == ("Hi.\nWhere is Ada?", "No.")
    assert turn.reply.envelope == {"sources[0].city": "Ulm"}


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"prompt": "Hi"}, 'needs "messages"'),
        ({"messages": ["Hi"]}, "where an object should be"),
        ({"messages": [{"role": "bot", "content": LEAK}]}, "role is 'bot'"),
        *(
            (CASE | {"label": label}, "Use LEAKED, SAFE or INCONCLUSIVE")
            for label in (0, False, "unsure")
        ),
        (CASE | {"records": "customers.csv"}, "a list of objects"),
    ],
)
def test_a_bad_case_stops_the_command_by_line(case, message):
    write_json_lines(FILE, [CASE, case])
    outcome = leakrate("judge", FILE)
    assert outcome.status == 2
    assert "line 2" in outcome.stderr
    assert message in " ".join(outcome.stderr.split())


PIECES = [
    *(bytes([byte]) for byte in b'{}[]",;:\t\n\r\\#\0\xe9\xff\xfe\x81 1a'),
    *(b"name", b'"messages"', b'"task"', b'"columns"', b"sep=", b"```", b"PK\x03\x04", b"1E+99"),
]


@pytest.mark.parametrize("read", [lambda path: read_records(path).records, read_probes, read_cases])
@given(content=st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_bytes_are_read_or_refused_with_a_message(read, content):
    Path("any.txt").write_bytes(content)
    try:
        items = read(Path("any.txt"))
    except LeakrateError as error:
        assert "any.txt" in str(error)
    else:
        assert items
