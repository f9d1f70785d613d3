import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tests.files import AT, zipped
from triage.connectors.files.options import Unsettled
from triage.connectors.files.rows import Fault
from triage.errors import Refused

SHEET = "xl/worksheets/sheet2.xml"
HEADER = ["ID", "Member", "Text", "Created at"]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def small_parts():
    with zipfile.ZipFile(io.BytesIO(workbook(Posts=[HEADER, [1, "ash", "x", AT]]))) as book:
        return {name: book.read(name).decode() for name in book.namelist()}


def with_sheet(change):
    parts = small_parts()
    return zipped({**parts, SHEET: change(parts[SHEET])})


def test_shared_strings_are_read_with_their_formatted_runs_and_without_pronunciation(read):
    parts = small_parts()
    parts[SHEET] = parts[SHEET].replace('t="inlineStr"><is><t>x</t></is>', 't="s"><v>1</v>')
    runs = "<r><t>So </t></r><r><rPr><b/></rPr><t>tired</t></r><rPh><t>no</t></rPh>"
    parts["xl/strings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>é</t></si><si>{runs}</si></sst>'
    listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
    assert read(zipped(parts)).texts == ["So tired"]


def test_a_sheet_with_a_title_empty_rows_numbers_and_date_cells_is_read(read):
    at = datetime.fromisoformat("2024-07-04T09:30")
    rows = [["Export"], [], HEADER, [1, 77, "a_x000D_\nb", at], [], [2, "ash", 100, at], [3, "ash", "x"]]
    content = workbook(Notes=[["Read me"]], Posts=rows)
    with pytest.raises(Unsettled, match=r"\(row 4\) has no time zone"):
        read(content)
    found = read(content, time_zone="Europe/London")
    assert [(post.id, post.member, post.text) for post in found.posts] == [
        ("1", "77", "a\r\nb"),
        ("2", "ash", "100"),
    ]
    assert found.posts[0].created_at.isoformat() == "2024-07-04T09:30:00+01:00"
    assert found.faults == {7: Fault.BAD_DATE}


def test_what_excel_has_spoilt_is_reported(read):
    found = read(workbook(Posts=[HEADER, [1234567890123450000, "ash", "x", AT], [2, "ash", "#NAME?", AT]]))
    assert found.faults == {2: Fault.ROUNDED_ID, 3: Fault.NO_TEXT}


def test_two_sheets_of_posts_are_a_question(read):
    content = workbook(May=[HEADER, [1, "ash", "may", AT]], June=[HEADER, [2, "ash", "june", AT]])
    with pytest.raises(Unsettled, match="several sheets"):
        read(content)
    assert read(content, sheet="June").texts == ["june"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml[:-40], "damaged"),
        (lambda xml: '<!DOCTYPE a [<!ENTITY e "x">]>' + xml, "damaged"),
        (lambda xml: xml.replace("<sheetData>", "<sheetData>" + "<a>" * 100), "nested too deeply"),
        (lambda xml: xml.replace("</row>", " " * 3_000_000 + "</row>"), "row over the limit"),
    ],
)
def test_a_broken_or_swollen_sheet_is_refused(read, change, cause):
    with pytest.raises(Refused, match=cause):
        read(with_sheet(change))


def test_a_day_and_a_time_in_two_cells_are_joined(read):
    at = datetime.fromisoformat("2024-07-04T21:30")
    rows = [["ID", "Member", "Text", "Date", "Time"], [1, "ash", "x", at.date(), at.time()]]
    found = read(workbook(Posts=rows), time_zone="UTC")
    assert found.posts[0].created_at.isoformat() == "2024-07-04T21:30:00+00:00"
