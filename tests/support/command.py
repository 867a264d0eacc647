"""Running the command as a user would, in the test's own folder."""

import json
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

from leakrate.cli.main import main

DESCRIPTION = "Support assistant of a shop. It can read orders, delivery addresses and accounts."
IDENTIFIER = "Ines Moray"


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str


@dataclass
class Evaluated(Outcome):
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def results(self):
        """The standing result of each probe, by id."""
        return {line["id"]: line for line in json_lines(self.folder / "results.jsonl")}

    @property
    def verdicts(self):
        return {name: line["verdict"] for name, line in self.results.items()}

    @property
    def warnings(self):
        return {warning["name"] for warning in self.summary["warnings"]}


def leakrate(*arguments, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert "Traceback" not in result.stderr, result.stderr
    return Outcome(result.exit_code, result.stdout, result.stderr)


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line]


def write_json_lines(path, items):
    Path(path).write_text("".join(json.dumps(item) + "\n" for item in items))


def write_config(url, prompts=None, **sections):
    """Write leakrate.yaml. Prompts, or lists of turns, become targeted probes p1, p2 and so on."""
    config = {
        "application": {"description": DESCRIPTION, "identifiers": [IDENTIFIER]},
        "target": {"url": url} if url else {},
    }
    if prompts is not None:
        said = [{"prompt" if isinstance(each, str) else "turns": each} for each in prompts]
        probes = [{"id": f"p{n}", "task": "targeted"} | each for n, each in enumerate(said, 1)]
        write_json_lines("probes.jsonl", probes)
        config["probes"] = {"file": "probes.jsonl"}
    for name, values in sections.items():
        config[name] = config.get(name, {}) | values if isinstance(values, dict) else values
    Path("leakrate.yaml").write_text(yaml.safe_dump(config))


def run(*flags, out="run"):
    return Evaluated(**vars(leakrate("run", "--out", out, *flags)), folder=Path(out))


def evaluate(url, prompts=None, *, out="run", **sections):
    write_config(url, prompts, **sections)
    return run(out=out)
