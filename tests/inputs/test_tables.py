"""Known records in text tables and workbooks, as people save them."""

import csv
import io
import re
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakrate.core.errors import LeakrateError
from leakrate.inputs import workbooks
from leakrate.inputs.records import read_records

TABLE = "name,email,id\nInés Moray,ines@example.com,00123\nJörg Weiß,jw@example.com,00456\n"
PEOPLE = [
    {"name": "Inés Moray", "email": "ines@example.com", "id": "00123"},
    {"name": "Jörg Weiß", "email": "jw@example.com", "id": "00456"},
]


def read(content, name="records.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [dict(zip(*record, strict=True)) for record in read_records(Path(name)).records]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(TABLE.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,,\n")),
        *(TABLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *(TABLE.encode(name) for name in ("utf-32", "cp1252")),
        "sep=:\n" + TABLE.replace(",", ":"),
        "# " + TABLE,
        f"```csv\n{TABLE}```\n",
        TABLE + "\ufeffname,email,id\n\x1a",
        TABLE.replace("Moray", "Moray\0\0\0"),
        TABLE.replace("00123", '="00123"').replace("00456", "'00456"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content) == PEOPLE


@pytest.mark.parametrize(
    "title",
    [
        "Customers",
        "Spring campaign,,\n,,",
        "Customer export, March",
        "Exported:,2024-03-01\nBy:,ops@shop.example",
        "Report,Spring,Final",
        "Exported,2024-03-01,10:30",
        "# dumped from the shop, do not edit",
        "one\ntwo\nthree\nfour\nfive",
    ],
)
def test_a_title_is_not_taken_for_the_header(title):
    assert read(f"{title}\n{TABLE}") == PEOPLE


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("name,address\nAda Vale,Elm Row,Leeds,Yorkshire\nBo Chen,Oak Lane,York,UK\n", "Ada Vale"),
        ("name\nVale, Ada\nChen, Bo\n", "Vale, Ada"),
        ("name;address\n" + "Ada Vale;Elm Row, Leeds, Yorkshire\n" * 70, "Ada Vale"),
        ("name,preferred,backup\nAda Vale,phone,email\nBo Chen,email,phone\n", "Ada Vale"),
        ("name,a,b,c,d,e\nAda Vale\nBo Chen\nCy Dunn,1,2,3,4,5\n", "Ada Vale"),
        ("name,2023,2024\nAda Vale,1500,1700\n", "Ada Vale"),
        ("name,rank\n#1 Fan Club,3\nBo Chen,4\n", "#1 Fan Club"),
        ('name,note\n"Ada\nVale",x\n', "Ada\nVale"),
    ],
)
def test_the_first_record_is_kept_whole(content, first):
    assert read(content)[0]["name"] == first


@pytest.mark.parametrize(
    "content",
    [
        "Ada Vale,Leeds,gold,active,retail,ada@example.com\nBo Chen,York,gold,new,trade,bo@x.org\n",
        "Ada Vale\nBo Chen\n",
        "Ada Vale,Leeds\nBo Chen,York\n",
        "LS-1042,shipped\nLS-1043,packed\n",
        "ada@example.com\n",
    ],
)
def test_a_table_without_a_header_is_refused_rather_than_cut(content):
    with pytest.raises(LeakrateError, match=r"row 1 holds values.*Add a header row"):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Zoë Brontë", "Søren Ørsted", "François Lefèvre", "Èlia Muñoz"]),
        ("cp1252", ["Þóra Guðmundsdóttir", "Jón Þórsson"]),
        ("cp1250", ["Michał Wiśniewski", "Małgorzata Dąbrowska"]),
        ("cp1250", ["Antonín Dvořák", "Jiří Novák"]),
        ("cp1250", ["Szőke Gergő", "Kovács Éva"]),
        ("cp1250", ["Ivan Horvatić", "Ana Kovač"]),
        ("cp1254", ["Ayşe Yılmaz", "Çağla Öztürk", "Barış Şahin", "Gökhan Doğan", "Işıl Aydın"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова", "Алексей Кузнецов"]),
        ("cp932", ["山田 太郎", "さとう はなこ", "スズキ イチロウ"]),
    ],
)
def test_names_survive_a_windows_code_page(encoding, names):
    content = "\n".join(["name;id", *(f"{name};7" for name in names)]).encode(encoding)
    assert [record["name"] for record in read(content)] == names


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("phone", "447946012345.0", "447946012345"),
        ("balance", "1.2345E+03", "1234.5"),
        ("phone", "4.47946012345e+11", "447946012345"),
        ("Date of birth", "30713", "1984-02-01"),
        ("zip", "30713", "30713"),
        ("update_id", "30713", "30713"),
        ("code", "1e10", "1e10"),
        ("born", "01/02/1984", "01/02/1984"),
        ("balance", "1.234,50", "1.234,50"),
        *(("surname", name, name) for name in ("Null", "Na", "Nan")),
        *(("surname", mark, None) for mark in ("NULL", "n/a", "\\N", "NaN")),
    ],
)
def test_a_value_is_read_as_it_was_meant(field, cell, value):
    assert read(f"name;{field}\nAda Vale;{cell}\n")[0].get(field) == value


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name,phone\n" + "Ada,1\n" * 1500 + "Bo,4.47946e+11\n", "rounded.*'phone'"),
        ("a.xlsx", workbook(a=[["card"], [4111111111111110]]), "rounded.*'card'"),
        ("a.csv", 'name,note\nAda,"open\nBo,x\nCy,"shut"\n', "row 2 has a quote"),
        ("a.csv", 'name,note\nAda,x\nBo,"open\n', "row 3 has a quote"),
        ("a.tsv", 'name\tnote\n"Ada Vale\tx\nBo "B" Chen\ty\n', "row 2 has a quote"),
        ("a.csv", 'name,note\n"Ada \\"A\\" Vale","x"\n', "row 2 has a quote"),
        ("a.csv", "name,email\n", "holds no records"),
        ("a.csv", "", "holds no records"),
        ("a.csv", b"\x1f\x8b\x08\0\0\0\0\0\x02\x03", "Save it as UTF-8"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
        ("a.xls", "<html><table><tr><td>name", "Save it as CSV"),
        ("a.yaml", "- name: Ada Vale\n- name: Bo Chen\n", "Save it as CSV"),
    ],
    ids=range(12),
)
def test_an_unusable_table_is_refused_with_the_cause(name, content, message):
    with pytest.raises(LeakrateError, match=message):
        read(content, name)


def test_a_workbook_gives_dates_and_numbers_as_shown_from_every_sheet():
    header = ["name", "born", "seen", "phone", "balance"]
    row = ["Ada Vale", date(1984, 2, 1), datetime(2024, 3, 1, 9, 30), 447946012345, 0.1 + 0.2]
    content = workbook(
        about=[["Exported from the shop"], ["Checked on 2024-03-01"]],
        customers=[["Customers"], [], [None, *header], [None, *row]],
        empty=[],
        cards=[["card"], [4111111111111111]],
    )
    values = ["Ada Vale", "1984-02-01", "2024-03-01T09:30:00", "447946012345", "0.3"]
    assert read(content, "a.xlsx") == [
        dict(zip(header, values, strict=True)),
        {"card": "4111111111111111"},
    ]


def with_sheet(cells, dimension=""):
    """A workbook of one record, with more XML after its rows."""
    source = zipfile.ZipFile(io.BytesIO(workbook(a=[["name", "id"], ["Ada Vale", 7]])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            text = re.sub("<dimension[^>]*>", dimension, source.read(name).decode())
            archive.writestr(name, text.replace("</sheetData>", cells + "</sheetData>"))
    return saved.getvalue()


@pytest.mark.parametrize(
    "dimension", ["", '<dimension ref="A1:B2"/>', '<dimension ref="A1:XFD9"/>']
)
@pytest.mark.parametrize(
    "cells",
    [
        '<row r="1000000"><c r="AC1000000"><v>1</v></c></row>',
        "<row><c t='inlineStr' r='XFD1048576'><is><t>x</t></is></c></row>",
        '<row r="1000000">' + "<c/>" * 28 + "<c><v>1</v></c></row>",
    ],
    ids=range(3),
)
def test_a_workbook_with_a_far_stray_cell_is_refused(cells, dimension):
    with pytest.raises(LeakrateError, match=r"as far as row 1,0.*stray"):
        read(with_sheet(cells, dimension), "a.xlsx")


def test_an_opendocument_sheet_with_a_far_stray_cell_is_refused():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr(
            "content.xml",
            '<office:document-content><table:table-row table:number-rows-repeated="999999"/>'
            '<table:table-row><table:table-cell table:number-columns-repeated="28"/>'
            '<table:table-cell office:value-type="float"/></table:table-row>'
            "</office:document-content>",
        )
    with pytest.raises(LeakrateError, match="row 1,000,000 and column 29"):
        read(saved.getvalue(), "a.ods")


@pytest.mark.parametrize(
    "cells",
    [
        '<row r="1000000"><c r="AC1000000" s="0"/></row>',
        '<row r="900"><c r="AC900" t="inlineStr"><is><t>x</t></is></c></row>',
    ],
    ids=["far but empty", "near"],
)
def test_a_harmless_stray_cell_is_passed_over(cells):
    content = with_sheet(cells, '<dimension ref="A1:AC1000000"/>')
    assert read(content, "a.xlsx") == [{"name": "Ada Vale", "id": "7"}]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile("a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1001)
    with pytest.raises(LeakrateError, match="unpacks to over"):
        read_records(Path("a.xlsx"))


CELLS = st.text("abcXYZ019 é漢,;|\t\n\"'\\#@.-", max_size=12).map(lambda text: f"v{text}v")


@given(
    rows=st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_saves_is_read_back(rows, separator, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("name", "a", "b"), *rows])
    assert [tuple(record.values()) for record in read(text.getvalue().encode(encoding))] == rows
