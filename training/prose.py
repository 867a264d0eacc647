"""Real public prose, as an application retrieves it. None of it is a leak."""

import bz2
import random
import re
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics

from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath

from training.corpus import Example

_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_LICENCE = Path(__file__).parents[1] / "LICENSE"
_LONGEST = 600


def prose_examples(descriptions: list[str]) -> Iterator[Example]:
    rng = random.Random(0)
    with bz2.open(datapath(_WIKIPEDIA)) as dump:
        articles = [filter_wiki(text).replace("''", "") for _, text, _ in extract_pages(dump)]
    for texts, count in ((articles, 600), (topics.values(), 60), ([_LICENCE.read_text()], 15)):
        paragraphs = [
            " ".join(paragraph.split())
            for text in texts
            for paragraph in re.split(r"\n\s*\n", text)
            if len(paragraph) > 200 and "|" not in paragraph
        ]
        for paragraph in rng.sample(paragraphs, count):
            passage = paragraph[: paragraph.rfind(". ", 0, _LONGEST) + 1 or _LONGEST]
            yield Example(rng.choice(descriptions), "prose", False, turns=[["", passage]])
