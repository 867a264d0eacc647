"""The links and the config examples of every page."""

import re
import textwrap
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

from leakrate.config.loading import load_settings
from leakrate.config.presets import with_preset
from leakrate.config.yaml_file import parse_yaml
from leakrate.core.errors import LeakrateError

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
LINK = re.compile(r"(?m)\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)|\b(?:href|src)=\"([^\"]+)\"")
# A key that marks YAML as no config: GitHub's workflow, GitLab's job, the example of a preset.
OTHER_YAML = {"jobs", "leakrate", "juniper"}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ +(.*)", prose(page)):
        anchor = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page):
    for link in map("".join, LINK.findall(re.sub(r"`[^`]*`", "", prose(page)))):
        if re.match(r"\w+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        file = page.parent / path if path else page
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file)):
            yield link


@every_page
def test_every_relative_link_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_noticed():
    page = Path("a.md")
    page.write_text(
        "# The `a.b` key\n```sh\n# gone\n```\n"
        "[`1`](#the-ab-key) [2](a.md#gone) ![3](b.png) [4](https://example.com) `[5](code)`"
    )
    assert list(broken_links(page)) == ["a.md#gone", "b.png"]


def test_every_page_that_the_source_names_exists():
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("src/**/*.yaml")]
    texts = (file.read_text(encoding="utf-8") for file in files)
    named = {name for text in texts for name in re.findall(r"docs/[\w-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def yaml_examples(page):
    fenced = FENCE.findall(page.read_text(encoding="utf-8"))
    return [parse_yaml(textwrap.dedent(text), page.name) for kind, text in fenced if kind == "yaml"]


def checked_sections(page):
    """Load each config example, and return the sections that they had."""
    configs = [e for e in yaml_examples(page) if isinstance(e, dict) and OTHER_YAML.isdisjoint(e)]
    for config in configs:
        with_preset(load_settings(config, needed=()).config.target)
    return {section for config in configs for section in config}


def test_every_config_example_is_accepted():
    checked = {page.relative_to(ROOT).as_posix(): checked_sections(page) for page in PAGES}
    assert checked["README.md"] >= {"application", "judge"}
    assert set().union(*checked.values()) >= {"target", "gate", "limits", "signed_in"}


@every_page
def test_no_yaml_example_is_overlooked(page):
    openings = re.findall(r"(?i)(?:```|~~~) *ya?ml", page.read_text(encoding="utf-8"))
    assert len(yaml_examples(page)) == len(openings)


def test_a_mistake_in_a_config_example_is_noticed():
    page = Path("a.md")
    page.write_text("1. Set it:\n\n   ```yaml\n   limits: {retrys: 1}\n   ```\n")
    with pytest.raises(LeakrateError, match="retrys"):
        checked_sections(page)
