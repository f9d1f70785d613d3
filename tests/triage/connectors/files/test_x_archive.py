import zipfile

import pytest

from tests.files import script, tweet, x_archive, zipped
from triage.connectors.files.options import Unsettled
from triage.connectors.files.rows import Fault
from triage.errors import Refused


def note(text, at="2024-03-14T09:30:01.000Z"):
    return {"noteTweet": {"noteTweetId": "9", "createdAt": at, "core": {"text": text}}}


def test_a_tweet_is_read_unescaped_with_its_time_and_counts(read):
    found = read(x_archive(tweet(1, "a &lt;3 &amp;amp; &copy;", favorite_count="3", retweet_count="0")))
    (post,) = found.posts
    assert (post.id, post.text, post.likes, post.shares) == ("1", "a <3 &amp; &copy;", 3, 0)
    assert post.created_at.isoformat() == "2024-03-14T09:30:00+00:00"
    assert found.file.source.owner == ("4242", "ash_x", "@ash_x")


def test_every_part_is_read_whether_or_not_its_entries_are_wrapped(read):
    names = {"tweets-part10.js": 3, "tweets-part2.js": 2, "tweet.js": 1}
    archive = zipped({f"me/data/{name}": script("tweets", [tweet(n, "x")]) for name, n in names.items()})
    assert read(archive, member="ash").ids == ["1", "2", "3"]


def test_a_retweet_is_not_the_members_words(read):
    assert read(x_archive(tweet(1, "RT @bo: theirs"))).faults == {1: Fault.NOT_THEIRS}


def test_each_long_post_of_a_thread_is_read_whole(read):
    first, second = (
        "The same long opening words. " * 3 + f"Part {n}. " + "More. " * 60 + "End." for n in "12"
    )
    notes = script("note_tweet", [note(second), note(first), note("Of a deleted post. " * 30)])
    cut = [tweet(1, first[:270] + "… https://t.co/a"), tweet(2, f"@bo {second[:270]}… https://t.co/b")]
    archive = x_archive(*cut, tweet(3, "Short"), **{"data/note-tweet.js": notes})
    assert read(archive).texts == [first, second, "Short"]


def test_messages_and_deleted_tweets_are_never_opened(read, monkeypatch):
    others = ["direct-messages.js", "deleted-tweets.js", "deleted-note-tweet.js", "tweet-headers.js"]
    archive = x_archive(tweet(1, "mine"), **{f"data/{n}": script("x", [tweet(2, "private")]) for n in others})
    opened, really_open = set(), zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda zip, info: opened.add(info.filename) or really_open(zip, info)
    )
    assert read(archive).texts == ["mine"]
    assert opened == {"data/account.js", "data/tweets.js"}


@pytest.mark.parametrize("kind", ["direct_messages", "deleted_tweets"])
def test_they_are_refused_when_given_alone(read, kind):
    with pytest.raises(Refused, match="only the posts"):
        read(script(kind, [tweet(1, "private")]), member="ash")


def test_tweets_alone_need_a_member(read):
    with pytest.raises(Unsettled, match="does not say whose"):
        read(script("tweets", [tweet(1, "x")]))
