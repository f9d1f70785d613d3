from datetime import timedelta

from django.utils import timezone

from tests.factories import grant, post, score_all, send
from tests.members import write
from triage.actions import consent, intake
from triage.models import Via
from triage.selectors import profiles


def said(member):
    return [sentence.text for sentence in profiles.summary(profiles.short_profile([member]))]


def test_the_short_profile_is_the_15_most_relevant_posts_each_once_and_newest_first(forum):
    ash = write(forum)
    for day in range(10, 50):
        text = f"LOW on day {day}" if 20 <= day < 34 else f"fine on day {day}"
        send(forum, text, id=str(day), created_at=timezone.now() - timedelta(day))
    for edit in range(70):
        send(forum, f"SEVERE {edit}", id="49")
    send(forum, "calm again", id="49")
    score_all()
    profile = profiles.short_profile([ash])
    assert [shown.post.external_id for shown in profile] == [*map(str, range(20, 34)), "49"]
    assert (profile[-1].current.score.level, profile[-1].latest.revision.text) == ("severe", "calm again")


def test_near_duplicates_are_folded_with_their_dates(forum):
    ash = write(forum, ("I feel LOW tonight.", 30), ("i just feel LOW tonight", 9), ("LOW about work", 20))
    assert [len(shown.times) for shown in profiles.short_profile([ash])] == [2, 1]


def test_hundreds_of_copies_hide_neither_other_posts_nor_the_latest_copy(forum):
    copies = [("SEVERE again", age) for age in range(100, 400)]
    ash = write(forum, *copies, *[(f"LOW about thing {n}", 200) for n in range(20)])
    first, *others = profiles.short_profile([ash])
    assert (len(first.times), (timezone.now() - first.times[-1]).days, len(others)) == (300, 100, 14)


def test_the_summary_is_the_member_s_own_sentences_oldest_first(forum):
    ash = write(forum, ("Hello. It is SEVERE now. Bye.", 100), ("Today I lost my job. Oh.", 120))
    assert said(ash)[0] == "Today I lost my job."
    assert "It is SEVERE now." in said(ash)[1:]


def test_the_summary_follows_an_edit_and_a_deletion_at_once(forum):
    ash = write(forum, ("It is MODERATE now.", 9))
    post(forum, "Second thoughts.", id="0")
    assert said(ash) == ["Second thoughts."]
    intake.delete_post(forum=forum, post_id="0")
    assert said(ash) == []


def test_the_summary_never_takes_a_quote_for_the_member_s_words(forum):
    grant(forum, "birch")
    ash = write(forum, "[quote=birch]It is SEVERE for me.[/quote]\nI lost my job as well.")
    assert said(ash) == ["I lost my job as well."]
    consent.withdraw(forum=forum, member_id="birch", via=Via.FORUM)
    assert "I lost my job as well." in said(ash)
    assert "SEVERE" not in str(said(ash))


def test_a_sentence_that_was_cut_says_so(forum):
    (sentence,) = [s for s in said(write(forum, "and on " * 200 + "LOW " + "and on " * 200)) if "LOW" in s]
    assert sentence[0] == sentence[-1] == "…"


def test_a_very_short_sentence_comes_with_the_words_before_it(forum):
    profile = profiles.short_profile([write(forum, "I gave all my books away. So LOW now.")])
    assert profiles.summary(profile)[-1].lead_in == "I gave all my books away."
