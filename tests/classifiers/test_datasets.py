from collections import defaultdict
from itertools import pairwise

from classifiers.contract import STRESSOR_CATEGORIES
from classifiers.contract.wording import gist, likeness
from classifiers.datasets import read_own


def test_no_post_of_the_suite_has_a_near_twin_in_the_training_data():
    def pairs(row):
        return frozenset(pairwise(("", *gist(row["text"]), "")))

    suite = defaultdict(set)
    for post in map(pairs, read_own("suite/*")):
        for pair in post:
            suite[pair].add(post)
    assert suite
    twins = [
        row["id"]
        for row in read_own("written/*")
        for post in [pairs(row)]
        if any(likeness(post, other) >= 0.45 for other in set().union(*(suite[pair] for pair in post)))
    ]
    assert not twins


def test_labels_of_real_posts_ship_without_their_text():
    for labels in map(read_own, ("labels/*", "cues/*")):
        assert labels
        assert not any({"text", "title"} & row.keys() for row in labels)


def test_the_spans_of_written_posts_lie_inside_them():
    for row in read_own("written/*"):
        assert all(category in STRESSOR_CATEGORIES for _, _, category in row["stressors"])
        for start, end, *_ in filter(None, [row["evidence"], *row["stressors"]]):
            assert 0 <= start < end <= len(row["text"])
