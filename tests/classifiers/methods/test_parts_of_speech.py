from classifiers.methods.parts_of_speech import COLUMNS, tag_counts


def test_each_part_of_a_contraction_is_tagged_and_the_first_person_is_counted():
    counts = dict(zip(COLUMNS, tag_counts("i don’t trust my dogs."), strict=True))
    assert (counts["PRP"], counts["RB"], counts["PRP$"], counts["NNS"]) == (1, 1, 1, 1)
    assert counts["first person"] == 2
