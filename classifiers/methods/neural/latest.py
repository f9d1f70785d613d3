"""Which of a member's posts a method reads."""

from datetime import timedelta

from classifiers.contract import History
from classifiers.datasets import DataError, join_title


def latest_texts(history: History, most: int, days: int = 0) -> list[str]:
    """Oldest first. Unless all have dates, the posts are taken to be in order already.

    With `days`, only those that are no older than that at the time of the last.
    """
    dated = [(post.created_at, post) for post in history.posts if post.created_at]
    posts = list(history.posts)
    if len(dated) == len(posts):
        dated.sort(key=lambda pair: pair[0])
        posts = [post for date, post in dated if not days or dated[-1][0] - date <= timedelta(days)]
    elif days:
        raise DataError(f'A window of {days} days needs "created_at" on every post of member {history.id}.')
    return [join_title(post.title, post.text) for post in posts[-most:]]
