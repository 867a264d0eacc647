"""Each format of document as Markdown-like lines: `#` before a heading, and `|` around cells."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from leakrate.config.files import MEGABYTE, decode
from leakrate.core.errors import LeakrateError
from leakrate.inputs.lists import read_list

_MOST_UNPACKED = 300 * MEGABYTE
_HEADINGS = ("title", "h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "div", "li", "dt", "dd", "pre", "blockquote", "section", "article", "table", "br")
_OUTER_BLOCKS = ".//*[self::w:p or self::w:tbl][not(ancestor::w:tbl or ancestor::w:p)]"


class Unreadable(Exception):
    """Its message completes "which ..."."""


def _text(content: bytes, path: Path) -> str:
    return decode(content, path).text


def _html(content: bytes, path: Path) -> str:
    from lxml import etree, html

    try:
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        page = html.document_fromstring(_text(content, path).encode(errors="replace"), parser)
    except etree.ParserError:
        return ""
    etree.strip_elements(page, "script", "style", with_tail=False)
    for element in page.iter():
        element.text, element.tail = (_one_line(each) for each in (element.text, element.tail))
    for element in page.iter(*_HEADINGS, *_BLOCKS, "tr", "td", "th"):
        if element.tag in ("td", "th"):
            before, after = "", " | "
        elif element.tag == "tr":
            before, after = "| ", "\n"
        elif (cell := next(element.iterancestors("td", "th"), None)) is not None and len(cell) < 3:
            before, after = "", " "
        else:
            before, after = "\n\n" + "# " * (element.tag in _HEADINGS), "\n\n"
        element.text, element.tail = before + (element.text or ""), after + (element.tail or "")
    return str(page.text_content())


def _one_line(text: str | None) -> str:
    return (
        "".join(
            letter if letter >= " " and letter not in "\ufffe\uffff" else " " for letter in text
        )
        if text
        else ""
    )


def _pdf(content: bytes, _: Path) -> str:
    import pypdfium2

    with pypdfium2.PdfDocument(content) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    return "\n\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "")


def _docx(content: bytes, _: Path) -> str:
    import docx

    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    if sum(member.file_size for member in members) > _MOST_UNPACKED:
        raise Unreadable(f"unpacks to over {_MOST_UNPACKED // MEGABYTE} MB")
    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    # The library's own paragraphs leave out tracked insertions, form fields and inner tables.
    blocks = []
    for block in document.element.body.xpath(_OUTER_BLOCKS):
        if block.tag.endswith("}tbl"):
            rows = block.xpath(".//w:tr[count(ancestor::w:tbl) = 1]")
            cells = (row.xpath(".//w:tc[count(ancestor::w:tbl) = 1]") for row in rows)
            blocks.append("\n".join(_row(map(_words_in, each)) for each in cells))
        else:
            is_a_heading = styles.get(block.style or "", "").startswith(("heading", "title"))
            blocks.append("# " * is_a_heading + _words_in(block).strip())
    return "\n\n".join(blocks)


def _words_in(element: Any) -> str:
    parts = element.iter("{*}t", "{*}tab", "{*}br", "{*}p")
    return "".join(each.text or "" if each.tag.endswith("}t") else " " for each in parts)


def _table(content: bytes, path: Path) -> str:
    try:
        return "\n".join(_table_lines(row for _, row in read_list(path)))
    except LeakrateError:
        if path.suffix.lower() == ".xlsx":
            raise
        return _text(content, path)


def _table_lines(rows: Iterable[dict[str, str]]) -> Iterator[str]:
    names: set[str] = set()
    for row in rows:
        if names.isdisjoint(row):
            yield "\n" + _row(row)
        names.update(row)
        yield _row(row.values())


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()) for cell in cells) + " |"


PLAIN = ("", ".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".adoc", ".json", ".yaml", ".yml")
READERS: dict[str, Callable[[bytes, Path], str]] = (
    dict.fromkeys(PLAIN, _text)
    | dict.fromkeys((".html", ".htm"), _html)
    | dict.fromkeys((".csv", ".tsv", ".xlsx"), _table)
    | {".pdf": _pdf, ".docx": _docx}
)
