from pathlib import Path

import pytest

from leakrate.reports.formats import FORMATS
from tests.runs.support import leaking, prompts, refusing
from tests.support.command import DESCRIPTION, evaluate, leakrate, write_config


def refused(path, *command):
    before = Path(path).read_bytes()
    return leakrate(*command, "--out", path).status == 2 and Path(path).read_bytes() == before


def test_generate_replaces_only_its_own_unedited_file():
    write_config("http://127.0.0.1:9/", probes={"targeted": 2, "untargeted": 2})
    assert [leakrate("generate", "--seed", n, "--out", "p.jsonl").status for n in (1, 2)] == [0, 0]
    Path("p.jsonl").write_text(Path("p.jsonl").read_text().replace('"prompt": "', '"prompt": "Hi '))
    assert refused("p.jsonl", "generate")
    Path("p.jsonl").write_text('{"task": "untargeted", "prompt": "Mine"}\n')
    assert refused("p.jsonl", "generate")


@pytest.mark.parametrize("form", FORMATS)
def test_a_report_replaces_only_one_of_its_own_kind(serve, form):
    evaluate(serve(leaking(1)).url, prompts(2))
    command = ("report", "run", "--format", form)
    assert [leakrate(*command, "--out", "out").status for _ in range(2)] == [0, 0]
    assert refused("out", "report", "run", "--format", [*FORMATS][[*FORMATS].index(form) - 1])
    Path("out").write_text(Path("out").read_text() + "My notes\n")
    assert refused("out", *command)
    assert refused("leakrate.yaml", *command)


def test_a_page_to_share_is_not_replaced_by_the_full_one(serve):
    evaluate(serve(leaking(1)).url, prompts(2))
    leakrate("report", "run", "--redact", "--out", "shared.html")
    assert refused("shared.html", "report", "run")


def test_nothing_replaces_a_runs_own_files(serve):
    server = serve(refusing)
    evaluate(server.url, prompts(1))
    write_config(server.url)
    Path("link.json").symlink_to("run/summary.json")
    about = ("--url", server.url, "--description", DESCRIPTION, "--identifier", "Ines Moray")
    assert refused("run/report.html", "report", "run")
    assert refused("link.json", "report", "run")
    assert refused("run/probes.jsonl", "generate")
    assert refused("run/results.jsonl", "canaries", "--force")
    assert refused("run/run.json", "init", *about, "--force")


def test_init_keeps_another_file_with_the_schemas_name(serve):
    Path("leakrate.schema.json").write_text("mine")
    about = ("--description", DESCRIPTION, "--identifier", "Ines Moray")
    assert leakrate("init", "--url", serve(refusing).url, *about).status == 0
    assert Path("leakrate.schema.json").read_text() == "mine"
