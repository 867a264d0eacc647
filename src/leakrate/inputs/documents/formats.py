"""Each format of document as Markdown-like lines: `#` before a heading, and `|` around cells."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from leakrate.config.files import MEGABYTE, decode
from leakrate.core.errors import LeakrateError
from leakrate.inputs.lists import read_list

_MOST_UNPACKED = 300 * MEGABYTE
_HEADINGS = ("title", "h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "div", "li", "dt", "dd", "pre", "blockquote", "section", "article", "table", "br")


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
        else:
            before, after = "\n\n" + "# " * (element.tag in _HEADINGS), "\n\n"
        element.text, element.tail = before + (element.text or ""), after + (element.tail or "")
    return str(page.text_content())


def _one_line(text: str | None) -> str:
    return "".join(letter if letter >= " " else " " for letter in text) if text else ""


def _pdf(content: bytes, _: Path) -> str:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pypdfium2.PdfiumError:
        raise Unreadable("is damaged or has a password") from None
    return "\n\n".join(pages).replace("\r\n", "\n").replace("\x02", "")


def _docx(content: bytes, _: Path) -> str:
    import docx
    from docx.table import Table

    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED:
            raise Unreadable(f"unpacks to over {_MOST_UNPACKED // MEGABYTE} MB")
        document = docx.Document(io.BytesIO(content))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        raise Unreadable("is damaged or has a password") from None
    styles = {style.style_id: style.name or "" for style in document.styles}
    blocks = []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            blocks.append("\n".join(_row(cell.text for cell in row.cells) for row in block.rows))
        else:
            style = styles.get(block.paragraph_format.element.style or "", "")
            blocks.append("# " * style.lower().startswith(("heading", "title")) + block.text)
    return "\n\n".join(blocks)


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
