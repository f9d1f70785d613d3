from classifiers.contract import STRESSOR_CATEGORIES
from classifiers.datasets import read_own


def test_no_post_of_the_suite_is_in_the_training_data():
    def texts(pattern):
        return {row["text"].lower().strip(" .!") for row in read_own(pattern)}

    assert texts("suite/*")
    assert not texts("suite/*") & texts("written/*")


def test_labels_of_real_posts_ship_without_their_text():
    for labels in map(read_own, ("labels/*", "cues/*")):
        assert labels
        assert not any({"text", "title"} & row.keys() for row in labels)


def test_the_spans_of_written_posts_lie_inside_them():
    for row in read_own("written/*"):
        assert all(category in STRESSOR_CATEGORIES for _, _, category in row["stressors"])
        for start, end, *_ in filter(None, [row["evidence"], *row["stressors"]]):
            assert 0 <= start < end <= len(row["text"])
