"""Workbooks as people lay them out, and as programs write them."""

import zipfile
from contextlib import contextmanager

import pytest
from conftest import module

import id3gen


@pytest.fixture
def path(tmp_path):
    module("python_calamine")
    return tmp_path / "book.xlsx"


@contextmanager
def sheet_in(path, top=0):
    """Forty rows below a header. The first column is left to the test."""
    with module("xlsxwriter").Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.book = book
        for row in range(40):
            sheet.write_row(top + 1 + row, 1, [row % 3, row % 7, "ab"[row // 10 % 2]])
        yield sheet


def test_a_merged_cell_stands_for_all_of_its_rows(path):
    with sheet_in(path, top=1) as sheet:
        sheet.merge_range(0, 0, 0, 3, "A title over the whole table")
        sheet.write_row(1, 0, ["site", "p", "q", "y"])
        for place, site in enumerate("ABCD"):
            sheet.merge_range(2 + 10 * place, 0, 11 + 10 * place, 0, site)
        sheet.merge_range(42, 0, 42, 3, "A remark under it")
    rules = id3gen.train(path).rules()
    assert [(str(rule), rule.rows) for rule in rules] == [
        ("if site is A or C then a", 20),
        ("if site is B or D then b", 20),
    ]


def test_a_header_of_two_rows_with_merged_cells(path):
    with sheet_in(path, top=1) as sheet:
        sheet.merge_range(0, 0, 1, 0, "site")
        sheet.merge_range(0, 1, 0, 2, "size")
        sheet.write_row(1, 1, ["min", "max"])
        sheet.merge_range(0, 3, 1, 3, "y")
    model = id3gen.train(path)
    assert model.schema.table_columns == ("site", "size min", "size max", "y") and model.labels == ("a", "b")


def test_a_hidden_sheet_is_read_only_by_name(path):
    with sheet_in(path) as sheet:
        sheet.write_row(0, 0, ["site", "p", "q", "y"])
        hidden = sheet.book.add_worksheet("lists")
        for row, cells in enumerate([["code", "kind"], *[["u", "k"], ["v", "l"]] * 3]):
            hidden.write_row(row, 0, cells)
        hidden.hide()
    assert (id3gen.train(path).target, id3gen.train(path, sheet="lists").target) == ("y", "kind")


@pytest.mark.parametrize("saved", [0, "", 2.5])
def test_formulas_without_values_are_named(path, saved):
    with sheet_in(path) as sheet:
        sheet.write_row(0, 0, ["ratio", "p", "q", "y"])
        for row in range(1, 41):
            sheet.write_formula(row, 0, f"=B{row + 1}/2", None, saved)
    if saved:
        assert "ratio" in id3gen.train(path).provenance.gains
        return
    with pytest.raises(id3gen.InputError, match="'ratio' has formulas .* line 2.*ignore='ratio'"):
        id3gen.train(path)
    assert len(id3gen.train(path, ignore="ratio").predict_table(path)) == 40


def test_a_stray_cell_at_the_far_end_is_refused_before_it_is_loaded(path):
    with sheet_in(path) as sheet:
        sheet.write(1_048_575, 16_383, " ")
    with pytest.raises(id3gen.InputError, match="row 1,048,576 and column 16,384"):
        id3gen.train(path)


def ods(path, rows):
    office = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{each}="{office}:{each}:1.0"' for each in ("office", "table", "text"))
    table = f'<table:table table:name="t">{rows}</table:table>'
    with zipfile.ZipFile(path.with_suffix(".ods"), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{table}</office:document-content>"
        )
    return path.with_suffix(".ods")


def ods_row(*cells, spanned=1, repeated=1):
    def cell(text, span):
        if text is None:
            return "<table:covered-table-cell/>"
        opening = f'<table:table-cell office:value-type="string" table:number-rows-spanned="{span}">'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    content = "".join(cell(text, 1 if place else spanned) for place, text in enumerate(cells))
    return f'<table:table-row table:number-rows-repeated="{repeated}">{content}</table:table-row>'


def test_merged_and_far_cells_in_ods(path):
    rows = ods_row("site", "y")
    for site, label in ("Aa", "Bb"):
        rows += ods_row(site, label, spanned=10) + ods_row(None, label, repeated=9)
    assert [rule.rows for rule in id3gen.train(ods(path, rows)).rules()] == [10, 10]
    with pytest.raises(id3gen.InputError, match="nearly empty"):
        id3gen.train(ods(path, rows + ods_row(None, repeated=1_000_000) + ods_row(*[None] * 9, "x")))


def test_a_table_that_is_only_on_a_hidden_sheet_is_named(path):
    with sheet_in(path) as sheet:
        sheet.book.add_worksheet("cover").activate()
        sheet.hide()
    with pytest.raises(id3gen.InputError, match="No visible sheet.*'Sheet1'"):
        id3gen.train(path)
