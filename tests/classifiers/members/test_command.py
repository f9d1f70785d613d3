import json

from classifiers.cli import main

MEMBERS = [
    {
        "id": 7,
        "posts": [
            {"text": "Nice weather."},
            {"text": "I am going to kill myself tonight.", "created_at": "1 May 2024"},
        ],
    },
    {"id": "bad", "posts": "none"},
    {"id": "empty", "posts": []},
    {"id": "unread", "posts": [{"text": "Я больше не хочу жить, и никто меня не слышит."}]},
]


def test_each_member_gets_a_line_and_one_who_could_not_be_read_is_not_called_low(tmp_path, capsys):
    (tmp_path / "members").write_text("\n".join(map(json.dumps, MEMBERS)))
    assert main(["score", "--members", str(tmp_path / "members"), "--device", "cpu"]) == 1
    out, errors = capsys.readouterr()
    at_risk, empty, unread = map(json.loads, out.splitlines())
    assert list(at_risk) == ["id", "flagged", "urgent", "short_profile"]
    assert (at_risk["id"], at_risk["short_profile"]) == (7, [1, 0])
    assert 0.5 < at_risk["urgent"] <= at_risk["flagged"] <= 1
    assert empty == {"id": "empty", "flagged": 0, "urgent": 0, "short_profile": []}
    assert (unread["urgent"], unread["not_scored"], unread["reason"]) == (None, [0], "unsupported_language")
    assert errors.startswith('error: line 2: "posts" must be a list')
