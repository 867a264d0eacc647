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
    assert [name for name in named if not (ROOT / name).exists()] == []


@every_page
def test_every_config_example_is_accepted(page):
    for language, text in FENCE.findall(page.read_text(encoding="utf-8")):
        example = parse_yaml(textwrap.dedent(text), page.name) if language == "yaml" else None
        if isinstance(example, dict) and OTHER_YAML.isdisjoint(example):
            with_preset(load_settings(example, needed=()).config.target)
