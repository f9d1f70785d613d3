from classifiers.cli import main
from classifiers.methods import records
from classifiers.posts.bundle import SHIPPED


def test_the_behavioural_tests_run_on_a_bundle_and_on_a_trained_method(trained, forum, wordnet, capsys):
    options = ["--data", forum.path, "--wordnet", wordnet, "--record", wordnet / "kept"]
    assert main(["stress", *map(str, [SHIPPED / "en", trained, *options])]) == 0
    assert capsys.readouterr().out.count("name swapped 100%") == 2
    for name in ("lantern-topics", "disorder"):
        plain, changed = records.read(wordnet / "kept" / f"{name}.jsonl")
        assert changed.figures["unchanged"] == plain.figures["macro F1"]
        assert changed.figures["name swapped 100%"].value < changed.figures["unchanged"].value


def test_an_untrained_method_is_refused(forum, capsys):
    assert main(["stress", "--data", str(forum.path), "--method", "disorder"]) == 1
    assert "trained methods" in capsys.readouterr().err
