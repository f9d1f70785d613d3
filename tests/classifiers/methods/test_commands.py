import gzip
import json

import pytest

from classifiers import methods
from classifiers.cli import main
from classifiers.methods import evaluation, records, tasks
from classifiers.methods.data import Data
from tests.classifiers.methods.invented_members import assert_learnt_and_reloads, members, write_rows


def rows(count=30, **more):
    return [
        {
            "id": e.item.id,
            "posts": [post.text for post in e.item.posts],
            "flagged": e.label.flagged,
            "urgent": e.label.urgent,
            **more,
        }
        for e in members(count)
    ]


@pytest.fixture
def own(tmp_path):
    write_rows(tmp_path / "own.jsonl", rows())
    return tmp_path / "own.jsonl"


def test_the_baseline_learns_saves_and_reloads(tmp_path):
    model = methods.create("tfidf")
    model.train(members(30), Data(tmp_path))
    assert_learnt_and_reloads(model, tmp_path)


def test_a_services_own_file_trains_a_model_that_scores_and_is_measured_only_on_other_members(
    own, tmp_path, capsys
):
    data, out = ["--data", str(own)], str(tmp_path / "model")
    assert main(["train", *data, "--method", "tfidf", "--out", out]) == 0
    assert main(["evaluate", *data, "--model", out]) == 1
    assert "learnt from the examples that would measure it" in capsys.readouterr().err
    write_rows(tmp_path / "new.jsonl", rows(3))
    assert main(["compare", *data, "--test-set", "new", out]) == 0
    assert "| `tfidf` | 1.000" in capsys.readouterr().out
    assert main(["score", "--members", "--model", out, str(tmp_path / "new.jsonl"), "--device", "cpu"]) == 0
    assert [json.loads(line)["urgent"] > 0.5 for line in capsys.readouterr().out.splitlines()] == [
        False,
        False,
        True,
    ]


def test_records_replace_their_earlier_selves_and_fill_a_pages_tables(own, tmp_path):
    for _ in range(2):
        assert (
            main(["evaluate", "--data", str(own), "--method", "tfidf", "--record", str(tmp_path / "kept")])
            == 0
        )
    [record] = records.read(tmp_path / "kept" / "tfidf.jsonl")
    assert (record.data, record.training["examples"], record.figures["urgent AUC"].count) == (
        "own, 5 folds",
        24,
        30,
    )
    page = tmp_path / "page.md"
    page.write_text(
        "Before\n<!-- results: members | own, 5 folds | tf.* | urgent AUC -->\nold\n<!-- end -->\nAfter"
    )
    assert main(["tables", str(tmp_path / "kept"), str(page)]) == 0
    assert "| `tfidf` | 1.000 (1.00–1.00) |" in page.read_text()
    assert "old\n" not in page.read_text()


def test_the_default_stands_beside_a_method_of_its_task(data_folder, capsys):
    assert (
        main(
            ["compare", "--data", str(data_folder), "--method", "short-profile-posts", "--method", "default"]
        )
        == 0
    )
    names = [line.split("`")[1] for line in capsys.readouterr().out.splitlines() if "`" in line]
    assert names == ["lantern-relevance", "short-profile-posts"]


def test_folds_measure_every_member_once_and_never_train_on_those_they_measure(own):
    rounds = [
        [{e.item.id for e in part} for part in pair]
        for pair in evaluation.Plan(Data(own)).rounds(tasks.MEMBERS)
    ]
    assert sorted(int(member) for _, testing in rounds for member in testing) == list(range(30))
    assert all(len(training) == 24 and not training & testing for training, testing in rounds)


@pytest.mark.parametrize(
    ("label", "expected"), [("Attempt", (True, True)), ("b", (True, False)), ("control", (False, False))]
)
def test_a_grade_of_any_known_scale_gives_both_targets(label, expected, tmp_path):
    (tmp_path / "set.jsonl.gz").write_bytes(
        gzip.compress(json.dumps({"id": 1, "posts": [], "label": label}).encode())
    )
    [example] = Data(tmp_path).examples(tasks.MEMBERS, "set")
    assert (example.label.flagged, example.label.urgent) == expected


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (rows(), ["nonesuch"], "no method called nonesuch"),
        (rows(), ["tfidf:big"], "no variant big"),
        (rows(), ["tfidf", "--option", "size=3"], "no option size"),
        (rows(), ["short-profile", "--option", "threshold=2"], "Option threshold"),
        (rows(), ["tfidf", "--method", "lantern-spans"], "one task"),
        (rows(), ["tfidf", "--set", "other"], "has no other.jsonl.gz"),
        (rows(), ["tfidf", "--limit", "0"], "nothing to train on"),
        (rows(), ["tfidf", "--card", "card.md"], "--card is only for bundles"),
        ([], ["tfidf"], "is empty"),
        (rows(3), ["tfidf"], "too few"),
        (rows(urgent=False), ["tfidf"], "members who are urgent"),
        (rows(posts=[]), ["tfidf"], "No word"),
        (rows(flagged="yes"), ["tfidf"], 'line 1: "flagged" must be true or false'),
        (rows(split="later"), ["tfidf"], '"split" must be one of'),
        (rows() + rows(1, fold=1), ["tfidf"], '"fold" on every row'),
        ([{"id": 1, "posts": [], "label": "grim"}], ["tfidf"], '"label" must be one of'),
        ([{"text": "abc", "stressors": [[1, 9]]}], ["lantern-spans"], "not within"),
    ],
)
def test_a_mistake_is_named(content, arguments, cause, own, capsys):
    write_rows(own, content)
    assert main(["evaluate", "--data", str(own), "--method", *arguments]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("option", [["--steps", "0"], ["--teacher"]])
def test_a_method_is_not_trained_with_an_option_for_bundles(option, own, tmp_path, capsys):
    write_rows(own, rows())
    arguments = ["--data", str(own), "--method", "tfidf", "--out", str(tmp_path / "out"), *option]
    assert main(["train", *arguments]) == 1
    assert f"{option[0]} is only for bundles" in capsys.readouterr().err
