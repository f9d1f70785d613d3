import pytest

from tests.files import json_lines, save, table
from triage.connectors.files import consent_list
from triage.errors import Refused


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffash\r\n\r\n José \r\nLee, B\r\n\r\n",
        'Member ID;;\nash;;\n"José";;\n"Lee, B"',
        'sep=,\nAuthor,\n"ash",\n""\nJosé,\n"Lee, B",\n',
        "ash\nJosé\nLee, B".encode("utf-16"),
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, content):
    path = save(tmp_path, content)
    consent_list.check(path)
    assert list(consent_list.member_ids(path)) == ["ash", "José", "Lee, B"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table((1, "ash", '"private\nwords\nand\nmore\nwords"')), "several columns"),
        (json_lines({"id": 1, "text": "private"}), "several columns"),
        ("ash,yes\nbo,no\n", "several columns"),
        ("ash\n" + "x" * 300, "Line 2 of the consent list is not a member id"),
        ("José".encode("cp1252") + b"\n", "saved as UTF-8"),
    ],
)
def test_anything_but_a_list_is_refused(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        consent_list.check(save(tmp_path, content))
