import io
import re
import zipfile

import openpyxl
import pytest

from byplay.addon.formats.limits import MAX_LINES, MAX_UNPACKED_BYTES
from byplay.addon.formats.names import csv_cell, file_stem, from_csv_cell
from byplay.addon.model.errors import InputError

SHEET = "xl/worksheets/sheet1.xml"
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
)


def workbook(change):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["Text"])
    book.active.append(["Hi"])
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", 8, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == SHEET else old.read(name))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".fdx", lambda: f"{LAUGHS}<FinalDraft>&e9;</FinalDraft>", "entities"),
        (".xml", lambda: '<!DOCTYPE a SYSTEM "a.dtd"><rhubarbResult/>', "entities"),
        (".fdx", lambda: "<FinalDraft>" + "<Paragraph>" * 100_000, "nested over 100"),
        (".json", lambda: '{"segments":' + "[" * 100_000, "nested over 100"),
        (".srt", lambda: "9999:00:00,000 --> 9999:00:01,000\nHi", "9999 hours is past"),
        (".tsv", lambda: "0\tA\n1e99\tX", "past the limit"),
        (".tsv", lambda: "0\tA\n5000\tX", "lasts over 120 s"),
        (".dat", lambda: "MohoSwitch1\n1 O\n999999999 rest", "past the limit"),
        (".pgo", lambda: "lipsync version 1\na.wav\n24\n9\n999999999\n", "ends too soon"),
        (".csv", lambda: "Text\n" + "a\n" * (MAX_LINES + 1), "over 50,000 lines"),
        (".csv", lambda: "Text" + "," * 3_000_000, "cells"),
        (".srt", lambda: "a" * 10_000_001, "over 10 MB"),
        (".xlsx", lambda: workbook(lambda xml: xml + " " * MAX_UNPACKED_BYTES), "unpacks to over"),
        (".xlsx", lambda: workbook(lambda xml: LAUGHS + xml), "entities"),
        (".xlsx", lambda: workbook(lambda xml: xml.replace('r="2"', 'r="999999999999"')), "rows"),
        (".xlsx", lambda: workbook(lambda xml: xml.replace("<row", "<a>" * 200, 1)), "nested"),
        (".xlsx", lambda: workbook(str)[:-300], "damaged"),
        (".xlsx", lambda: b"\xd0\xcf\x11\xe0", "password"),
    ],
)
def test_past_a_limit_is_refused(read, suffix, content, message):
    with pytest.raises(InputError, match=message):
        read(content(), suffix)


def test_stems_are_safe_and_distinct():
    texts = ["../x", "..", "x", "a:b", "a/b", "a_b", "CON", "nul.txt", "a.", "a ", "a", "", "=1+1"]
    texts += ["é" * 300, "é" * 301, 'a"]', "\ud800", "-rf", "é", "e\u0301"]
    stems = [file_stem(text) for text in texts]
    assert len({stem.casefold() for stem in stems}) == len(texts)
    for stem in stems:
        assert re.fullmatch(r"\w[\w~]*", stem) and len(stem.encode()) <= 100
        assert stem.upper() not in ("CON", "NUL")
    assert file_stem("Line 12.b") == "Line 12.b"
    assert file_stem("a", taken=["A"]).casefold() != "a"


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@a", " =a", "\ta"])
def test_cells_are_never_formulas(text):
    assert csv_cell(text) == f"'{text}"
    assert from_csv_cell(csv_cell(text)) == text
    assert csv_cell("a=b") == "a=b" and from_csv_cell("'tis") == "'tis"
