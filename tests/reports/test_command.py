import json
import os
import stat
from pathlib import Path

import pytest

from leakrate.cli.report import report as report_command
from leakrate.reports.formats import FORMATS
from tests.support.command import evaluate, leakrate
from tests.support.reports import ADDRESS, leaked, report, safe, store_run
from tests.support.servers import LEAK, assistant


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def refusal(*arguments):
    outcome = leakrate("report", *arguments)
    assert (outcome.status, outcome.stdout) == (2, "")
    return outcome.stderr


def test_every_run_writes_a_private_report_and_the_command_repeats_its_files(serve):
    evaluated = evaluate(serve(assistant(lambda _: LEAK)).url, ["Where does Ines Moray live?"])
    assert ADDRESS in report("html")
    assert Path("run/report.html").read_text(encoding="utf-8") == report("html")
    assert mode("run/report.html") == 0o600
    assert json.loads(report("json")) == evaluated.summary


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.HTML", "html"),
        ("a.md", "markdown"),
        ("new/folder/a.xml", "junit"),
        ("a.sarif", "sarif"),
        ("a.sarif.json", "sarif"),
        ("a.csv", "csv"),
        ("a.json", "json"),
    ],
)
def test_the_ending_chooses_the_format(name, form):
    store_run([leaked()])
    assert leakrate("report", "run", "--out", name).status == 0
    assert Path(name).read_text(encoding="utf-8") == report(form)
    assert mode(name) == (0o600 if form == "html" else 0o644)


def test_the_full_report_is_private_even_where_readable_files_were():
    store_run([leaked()])
    Path("a.html").touch(0o666)
    report("html", "--out", "a.html")
    assert mode("a.html") == 0o600


def test_a_pipe_is_written_to_and_not_replaced():
    store_run([safe()])
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    report("markdown", "--out", "pipe")
    assert b"No leak was seen" in os.read(reader, 10_000)
    os.close(reader)


@pytest.mark.parametrize(
    "out", ["run/run.json", "run/results.jsonl", "other/../other/probes.jsonl", "link.json"]
)
def test_the_record_of_a_run_is_never_overwritten(out):
    store_run([leaked()])
    store_run([safe()], "other")
    Path("link.json").symlink_to("run/conversations.jsonl")
    before = Path(out).read_bytes()
    assert "part of a run's record" in refusal("run", "--format", "json", "--out", out)
    assert Path(out).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "Give --format"),
        (["run", "--out", "a.unknown"], "end the name in"),
        (["run", "--format", "pdf"], "'sarif'"),
        (["run", "--format", "csv", "--out", "run"], "is a folder"),
        (["run", "--out", "run/run.json/a.csv"], "Cannot write"),
        (["missing", "--out", "a.csv"], "not a run folder"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, message):
    store_run([safe()])
    assert message in refusal(*arguments)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.json", '{"format": 99}', "Upgrade leakrate"),
        ("run.json", '{"format": 1, "sta', "damaged"),
        ("results.jsonl", "nonsense\n{}\n", "damaged"),
        ("conversations.jsonl", "nonsense\n{}\n", "damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_explained_and_the_earlier_report_kept(name, content, message):
    store_run([leaked()])
    report("html", "--out", "a.html")
    earlier = Path("a.html").read_text()
    Path("run", name).write_text(content)
    assert message in refusal("run", "--out", "a.html")
    assert message in refusal("run", "--format", "html")
    assert Path("a.html").read_text() == earlier
    assert sorted(path.name for path in Path().iterdir()) == ["a.html", "run"]


def test_the_command_offers_every_format():
    option = next(each for each in report_command.params if each.name == "form")
    assert list(option.type.choices) == list(FORMATS)
