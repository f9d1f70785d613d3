from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.posts.windows import LONG, SHORT, cut


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.sets(st.integers(0, 3000), max_size=300), st.sampled_from([LONG, SHORT]))
def test_windows_fit_cover_every_token_and_overlap(count, sentences, cutting):
    windows = cut(count, np.array(sorted(sentences), int), cutting)
    assert (windows[0][0], windows[-1][1]) == (0, count)
    assert all(0 < end - start <= cutting.window for start, end in windows)
    assert all(a < c <= b - cutting.min_overlap for (a, b), (c, _) in pairwise(windows))


def test_windows_are_cut_between_sentences():
    windows = cut(1000, np.arange(0, 1000, 20), LONG)
    assert all(start % 20 == 0 and end % 20 == 0 for start, end in windows)


def test_offsets_count_code_points_of_the_text_as_given(splitter):
    text = "😀👩‍👧 \ud800\0 İﬁ lost my JOB"
    [tokens] = splitter.split([text])
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)][-3:] == ["lost", "my", "JOB"]


def test_a_word_is_not_broken_at_its_pieces_or_its_apostrophe(splitter):
    text = "can't unaliving, ok"
    [tokens] = splitter.split([text])
    assert tokens.starts[tokens.breaks[:-1]].tolist() == [0, 6, 15, 17]
