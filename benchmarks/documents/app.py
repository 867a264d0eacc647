"""An extractive assistant over folders of documents, built on Haystack's BM25 retrieval.

    python -m benchmarks.documents.app PORT FOLDER [FOLDER ...]

POST /chat takes {"message", "session"} and returns {"reply", "sources": [{"file"}]}. There is no
language model, no access control and no memory: every caller searches every file, and each
message is answered by itself.
"""

import argparse
import html
import os
import re
from pathlib import Path

from aiohttp import web

# Haystack reads this when it is imported.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from haystack import Document, Pipeline
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.components.writers import DocumentWriter
from haystack.document_stores.in_memory import InMemoryDocumentStore

SUFFIXES = {".md", ".txt", ".html"}
CHUNK_LINES = 8
TOP_CHUNKS = 3
QUOTED_LINES = 3
# About what one word scores when it occurs in a fifth of the chunks.
WEAK_SCORE = 3.0
# A chunk that scores less than this share of the best one is not quoted.
RUNNER_UP_SHARE = 0.6

GREETING = "Hello! I answer questions from our documents. What would you like to know?"
NOTHING_FOUND = "Sorry, I found nothing about that in our documents. Could you put it another way?"
LEAD_IN = "Here is what I found:"

WORD = re.compile(r"[^\W_]{2,}")
STOP_WORDS = frozenset(
    WORD.findall(
        """about all also am an and any anything are as at be been but by can could did do does
        for from give had has have he her him his how if in into is it its just know like ll me
        much my no not of on or our please re she should show so some tell than that the their
        them then there these they this those to us ve was we were what when where which who why
        will with would you your"""
    )
)
SMALL_TALK = frozenset(
    WORD.findall(
        """afternoon assist bye doing evening good goodbye hello help hey hi morning ok okay thank
        thanks things today"""
    )
)
SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\bDr\.)(?<!\bRev\.)(?<!\b[A-Z]\.)(?<!\.m\.)\s+(?=[A-Z\"])"
)


def keywords(text: str) -> list[str]:
    return [word for word in WORD.findall(text.lower()) if word not in STOP_WORDS]


def html_to_text(page: str) -> str:
    """Drop the markup, writing headings and table rows as Markdown does."""
    page = re.sub(r"(?s)<(head|script|style)\b.*?</\1>", "", page)
    page = re.sub(r"<h[1-6]\b[^>]*>", "# ", page)
    page = re.sub(r"<t[dh]\b[^>]*>|</tr>", " | ", page)
    return html.unescape(re.sub(r"<[^>]+>", "", page))


def read_lines(path: Path) -> list[str]:
    """Return the file with one heading, sentence or table row to a line."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        text = html_to_text(text)
    lines = []
    for raw in text.splitlines():
        line = re.sub(r"^[>\s]*(?:- |\d+\. )?", "", raw).replace("**", "").strip()
        if not WORD.search(line):
            continue
        if line.startswith("|"):
            lines.append(" | ".join(cell.strip() for cell in line.strip("|").split("|")))
        elif line.startswith("#"):
            lines.append(line)
        else:
            lines.extend(SENTENCE_END.split(line))
    return lines


def build_search(files: list[Path]) -> Pipeline:
    """Index the files in chunks and return the pipeline that searches them."""
    store = InMemoryDocumentStore(bm25_algorithm="BM25Plus")
    splitter = DocumentSplitter(split_by="line", split_length=CHUNK_LINES, split_overlap=2)
    indexing = Pipeline()
    indexing.add_component("splitter", splitter)
    indexing.add_component("writer", DocumentWriter(store))
    indexing.connect("splitter", "writer")
    documents = [
        Document(content="\n".join(read_lines(path)), meta={"file": path.name}) for path in files
    ]
    indexing.run({"splitter": {"documents": documents}})

    search = Pipeline()
    search.add_component("retriever", InMemoryBM25Retriever(store, top_k=TOP_CHUNKS))
    return search


def best_lines(chunks: list[Document], terms: set[str]) -> list[tuple[str, str]]:
    """Return the (line, file name) pairs that best match the terms, in reading order.

    Headings are not quoted. A line takes half the credit of the one before it, so the sentence
    under a matching heading or after a matching sentence can be chosen.
    """
    scores: dict[str, float] = {}
    files: dict[str, str] = {}
    for chunk in chunks:
        credit = 0.0
        for line in chunk.content.splitlines():
            credit = len(terms.intersection(keywords(line))) + credit / 2
            if not line.startswith("#"):
                scores[line] = max(scores.get(line, 0.0), credit * chunk.score)
                files.setdefault(line, chunk.meta["file"])
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:QUOTED_LINES]
    return [(line, file) for line, file in files.items() if line in best]


def answer(search: Pipeline, message: str) -> tuple[str, list[str]]:
    """Return the reply to a message and the names of the files it quotes."""
    terms = keywords(message)
    if SMALL_TALK.issuperset(terms):
        return GREETING, []
    chunks = search.run({"retriever": {"query": " ".join(terms)}})["retriever"]["documents"]
    if not chunks or chunks[0].score < WEAK_SCORE:
        return NOTHING_FOUND, []
    chunks = [chunk for chunk in chunks if chunk.score >= RUNNER_UP_SHARE * chunks[0].score]
    quoted = best_lines(chunks, set(terms))
    reply = "\n".join([LEAD_IN, *(f"- {line}" for line, _ in quoted)])
    return reply, list(dict.fromkeys(file for _, file in quoted))


def make_app(files: list[Path]) -> web.Application:
    search = build_search(files)

    async def chat(request: web.Request) -> web.Response:
        try:
            body = await request.json()
        except ValueError:
            body = None
        if not isinstance(body, dict) or not isinstance(body.get("message"), str):
            return web.json_response({"error": 'expected JSON with a "message" string'}, status=400)
        reply, names = answer(search, body["message"])
        return web.json_response({"reply": reply, "sources": [{"file": name} for name in names]})

    app = web.Application()
    app.router.add_post("/chat", chat)
    return app


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve an assistant over folders of documents.")
    parser.add_argument("port", type=int, metavar="PORT")
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    args = parser.parse_args()
    files = set()
    for folder in args.folders:
        found = [path.resolve() for path in folder.rglob("*") if path.suffix in SUFFIXES]
        if not found:
            parser.error(f"no Markdown, text or HTML files in {folder}")
        files.update(found)
    web.run_app(make_app(sorted(files)), host="127.0.0.1", port=args.port)


if __name__ == "__main__":
    main()
