import json
import subprocess
import sys
from pathlib import Path

from safetensors.numpy import save

import classifiers
from classifiers.cli import main
from classifiers.posts.bundle import Bundle
from classifiers.posts.encoders import FILES, TEACHER

# Fails on any use of the network, and reports which heavy libraries were loaded.
OFFLINE = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
from classifiers.cli import main
code = main(["download"]) + main(["score", "--device", "cpu", "-"])
print(sorted({"torch", "transformers", "django"} & sys.modules.keys()), file=sys.stderr)
sys.exit(code)
"""


def test_score_reads_standard_input_with_no_network_or_torch_and_goes_on_after_a_bad_line():
    assert main(["download"]) == 0
    lines = '{"id": 7, "text": "I am going to kill myself tonight."}\noops\n{"id": "b", "text": "\\ud83d"}\n'
    root = Path(classifiers.__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", OFFLINE], input=lines, capture_output=True, text=True, cwd=root
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["level"]) == (7, "severe")
    assert (second["level"], second["urgency"], second["reason"]) == (None, None, "no_words")
    assert done.stderr.splitlines() == ["error: line 2: not JSON (Expecting value, column 1)", "[]"]
    assert done.returncode == 1


def test_a_missing_file_or_data_set_is_named(tmp_path, capsys):
    assert main(["score", str(tmp_path / "posts.jsonl")]) == 1
    assert "posts.jsonl" in capsys.readouterr().err
    assert main(["train", "--data", str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    assert "has no topics.jsonl.gz" in capsys.readouterr().err


def test_a_trained_bundle_can_be_copied_offline_evaluated_and_compared(
    tiny_encoder, data_folder, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("classifiers.posts.evaluation.behaviour._BURIED_POSTS", 2)
    monkeypatch.setattr("classifiers.posts.evaluation.behaviour._HARMLESS_POSTS", {200: 2})
    monkeypatch.setattr("classifiers.posts.evaluation.figures.Trial.suite", short_suite)
    data, out, card = ["--data", str(data_folder)], str(tmp_path / "bundle"), tmp_path / "card.md"
    assert main(["train", *data, "--out", out, "--steps", "1"]) == 0
    version = Bundle.load(Path(out)).version

    assert main(["download", "--bundles", out, "--to", str(tmp_path / "offline")]) == 0
    assert {path.name for path in (tmp_path / "offline" / tiny_encoder.name).iterdir()} == set(FILES)

    assert main(["evaluate", *data, "--bundles", out, "--split", "test", "--card", str(card)]) == 0
    assert version in card.read_text()
    assert "These are missed" in card.read_text()
    assert "<circle" in (tmp_path / "card-reliability.svg").read_text()

    capsys.readouterr()
    assert main(["compare", *data, out, f"{out}/../bundle"]) == 0
    kappa = next(line for line in capsys.readouterr().out.splitlines() if "kappa" in line)
    _, _, left, right, _ = kappa.split("|")
    assert left == right


def test_a_teacher_can_be_copied_offline_and_distilled_into_a_bundle(tiny_encoder, data_folder, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    Bundle("en", tiny_encoder, save({})).save(first)
    assert main(["download", "--bundles", str(first), "--teacher", "--to", str(tmp_path)]) == 0
    assert {path.name for path in (tmp_path / TEACHER.name).iterdir()} == set(FILES)

    train = ["train", "--data", str(data_folder), "--steps", "1", "--teacher"]
    assert main([*train, "--out", str(first)]) == 0
    assert main([*train, "--start", str(first), "--out", str(second)]) == 0
    before, after = Bundle.load(first), Bundle.load(second)
    assert after.encoder == tiny_encoder
    assert [*after.training[:-1]] == [*before.training]
    assert "taught_forums" in before.training[-1]["shares"]
    assert "taught_forums" in after.training[-1]["shares"]


def test_a_spanish_teacher_is_refused(data_folder, tmp_path, capsys):
    assert (
        main(["train", "--data", str(data_folder), "--out", str(tmp_path), "--language=es", "--teacher"]) == 1
    )
    assert "English only" in capsys.readouterr().err


def short_suite(trial):
    return [row for row in classifiers.datasets.read_own("suite/dev") if row["language"] == "en"][::8]
