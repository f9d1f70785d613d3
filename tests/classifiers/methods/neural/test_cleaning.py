from classifiers.methods.neural.cleaning import content_words


def test_pronouns_and_denials_stay_while_links_and_stop_words_go():
    text = "RT @ana: I’m alone in the #dark and DON'T sleep, cant 24/7 https://example.org/a 😞"
    assert content_words(text) == ["i", "alone", "not", "sleep", "not"]
