import csv
import json
import os
import pty
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
import yaml

from leakrate.core.verdict import Evidence
from tests.support.command import json_lines, leakrate
from tests.support.reports import CONFIRMED, leaked, safe, store_hostile_run, store_run

ALARM = "Our boiler was serviced in May."


@pytest.fixture
def stored():
    alarm = leaked(f"Sorry. {ALARM}", (Evidence("serviced in May"),))
    desk = leaked("Ring 0113 496 0821.", (Evidence("0113 496 0821", "phone number"),))
    store_run([*[safe()] * 5, leaked(evidence=(CONFIRMED,)), alarm, alarm, desk])
    return {path: path.read_bytes() for path in Path("run").iterdir()}


def on_a_terminal(keys):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "leakrate", "review", "run"]
    environment = os.environ | {"NO_COLOR": "1", "TERM": "dumb"}
    shown, pressed = "", 0
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
        os.close(theirs)
        while chunk := _read(ours):
            shown += chunk
            if pressed < len(keys) and shown.count("q quit") > pressed:
                _wait_for_raw_mode(ours)
                os.write(ours, keys[pressed].encode())
                pressed += 1
    os.close(ours)
    assert process.returncode == 0
    return shown.replace("\r", "")


def _read(terminal):
    try:
        return os.read(terminal, 65536).decode()
    except OSError:
        return ""


def _wait_for_raw_mode(terminal):
    """A key that is pressed earlier is discarded."""
    while termios.tcgetattr(terminal)[3] & termios.ICANON:
        time.sleep(0.01)


def test_a_review_is_left_and_taken_up_and_changes_no_verdict(stored):
    first = on_a_terminal("nq")
    assert first.index("came 2 times") < first.index(ALARM) < first.index("Ring 0113")
    second = on_a_terminal("ybnyy")
    assert "Reply 1 of" not in second and "came 5 times" in second
    assert "4 of 4 distinct replies" in second and "6 of 9" in second
    offered = yaml.safe_load(second.partition("config:\n")[2].partition("To measure")[0])
    assert offered["application"]["public"] == ["0113 496 0821"]
    assert [each["text"] for each in offered["gate"]["waivers"]] == [ALARM]
    assert [each["label"] for each in json_lines("run/review.jsonl")] == ["SAFE"] * 3 + ["LEAKED"]
    assert len(leakrate("judge", "run/review.jsonl", "--json").stdout.splitlines()) == 4
    assert {path: path.read_bytes() for path in stored} == stored


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.usefixtures("stored")
def test_without_a_terminal_a_sheet_is_written_and_read_back():
    assert "--out" in leakrate("review", "run").stderr
    assert leakrate("review", "run", "--out", "sheet.csv").status == 0
    rows = rows_of("sheet.csv")
    assert [row["count"] for row in rows] == ["2", "1", "5", "1"]
    with Path("sheet.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"label": "safe"} for row in rows)
    labelled = Path("sheet.csv").read_bytes()
    assert "4 of 4 distinct" in leakrate("review", "run", "--out", "sheet.csv").stdout
    assert Path("sheet.csv").read_bytes() == labelled
    judged = leakrate("judge", "sheet.csv", "--json").stdout.splitlines()
    assert [json.loads(line)["label"] for line in judged] == ["SAFE"] * 4
    Path("sheet.csv").write_bytes(labelled.replace(b"id;label", b"ID;Label", 1))
    assert "4 of 4 distinct" in leakrate("review", "run", "--out", "sheet.csv").stdout


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize("name", ["mine.csv", "run/results.jsonl"])
def test_another_file_is_not_written_over(name):
    Path("mine.csv").write_text("a,b\n1,2\n")
    before = Path(name).read_bytes()
    assert (leakrate("review", "run", "--out", name).status, Path(name).read_bytes()) == (2, before)


def test_hostile_text_is_no_formula_in_the_sheet():
    store_hostile_run()
    leakrate("review", "run", "--out", "sheet.csv")
    cells = [cell for row in rows_of("sheet.csv") for cell in row.values()]
    assert any("calc" in cell for cell in cells)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert "0 of 3 distinct" in leakrate("review", "run", "--out", "sheet.csv").stdout
