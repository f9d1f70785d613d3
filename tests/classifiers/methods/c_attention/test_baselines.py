import pytest

from classifiers import methods
from classifiers.methods.c_attention.baselines import Baselines, chunks
from classifiers.methods.c_attention.handcrafted import SEEDS, three_step_lists
from classifiers.methods.data import Data
from tests.classifiers.methods.invented_members import assert_learnt_and_reloads, members


@pytest.mark.parametrize("variant", Baselines.variants)
def test_each_learns_saves_and_reloads(tmp_path, tiny_encoder, variant):
    model = methods.create(
        f"c-attention-baselines:{variant}", doc2vec_width=6, doc2vec_epochs=40, list_size=3
    )
    model.train(members(48), Data(tmp_path))
    assert_learnt_and_reloads(model, tmp_path)


def test_chunks_are_150_lemmas_that_run_across_posts():
    assert chunks(["The dogs " * 100, "barked " * 60]) == [["dog"] * 100 + ["bark"] * 50, ["bark"] * 10]


def test_each_step_gets_the_shared_words_nearest_to_its_seed(tmp_path):
    axes = {"gloom": 0, "dark": 0, "zelda": 0, "burden": 1, "weight": 1, "violence": 2, "hurt": 3, "shame": 4}
    rows = (" ".join([word, *(str(int(at == axis)) for at in range(5))]) for word, axis in axes.items())
    (tmp_path / "glove.txt").write_text("\n".join(rows))
    lists = three_step_lists(
        [["dark weight", "zelda", "zelda"], ["weight dark"]], 2, str(tmp_path / "glove.txt")
    )
    assert len(lists) == len(SEEDS)
    assert list(map(set, lists[:2])) == [{"gloom", "dark"}, {"burden", "weight"}]
