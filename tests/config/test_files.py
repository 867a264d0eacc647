"""Reading a user's file: its size and its encoding."""

import os
import tracemalloc
from pathlib import Path

import pytest

from leakrate.config.files import MEGABYTE, decode, read_bytes
from leakrate.core.errors import LeakrateError
from leakrate.inputs.records import read_records

HEADER = "name,email\n"
PLAIN = "Ada Vale,ada@example.com\n"
ACCENTED = "Sean O´Brien,sean@example.com\nHélène Lefèvre,helene@example.com\n"


@pytest.mark.parametrize(("before", "after"), [(0, 0), (0, 1000), (1000, 0), (20_000, 0)])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_accents_are_read_wherever_they_first_come(encoding, before, after):
    text = HEADER + PLAIN * before + ACCENTED + PLAIN * after
    name = "cp1252" if encoding == "cp1252" else None
    assert decode(text.encode(encoding), Path("a.csv")) == (text, name)


@pytest.mark.parametrize("text", ["", HEADER, HEADER + "+AGE-1,~{ab~}\n", PLAIN * 9 + "\x1a"])
def test_ascii_is_read_as_it_stands(text):
    assert decode(text.encode(), Path("a.csv")) == (text.rstrip("\x1a"), None)


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "cp1252"), ("utf-16", None)])
def test_a_records_file_names_an_encoding_that_is_not_unicode(encoding, name):
    Path("a.csv").write_text(HEADER + ACCENTED, encoding=encoding)
    assert read_records(Path("a.csv")).encoding == name


def test_a_small_file_takes_little_memory_whatever_the_limit():
    Path("a.csv").write_text(HEADER)
    tracemalloc.start()
    try:
        read_bytes(Path("a.csv"), 200 * MEGABYTE)
        assert tracemalloc.get_traced_memory()[1] < 5 * MEGABYTE
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_the_limit_holds_for_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"x" * 11)
    os.close(writing)
    with pytest.raises(LeakrateError, match="over the limit"):
        read_bytes(Path(f"/dev/fd/{reading}"), 10)
    os.close(reading)
