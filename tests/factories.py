"""Short ways to set a scene, through the same actions that the product uses."""

import itertools
import re
from functools import cache

from django.utils import timezone

from classifiers import contract
from triage.actions import consent, deadlines, decisions, intake, reading, scoring
from triage.models import Case, Member, User

PASSWORD = "a long password for tests"
_ids = itertools.count(1)


def make_user(name, role, *forums, **fields):
    """With no forum, the user has all of them."""
    fields = {"email": f"{name}@staff.example", **fields}
    user = User.objects.create_user(name, password=PASSWORD, role=role, all_forums=not forums, **fields)
    user.forums.set(forums)
    return user


class ScriptedScorer:
    """Gives each post the result that its words ask for, so that a test of the queue's rules sets the levels.

    The words are SEVERE, MODERATE, LOW, OTHER, DISTRESS, UNSURE, FOREIGN and CRASH. "lost my job" is a
    stressor, and "panic" a topic. Tests of the whole path use `real_scorer`.
    """

    def score(self, posts):
        return [self._result(post) for post in posts]

    def _result(self, post):
        words = f"{post.title} {post.text}"
        if "CRASH" in words:
            raise RuntimeError(f"cannot read {words}")
        if "FOREIGN" in words or not re.search(r"[^\W\d]", words):
            reason = contract.Reason.LANGUAGE if "FOREIGN" in words else contract.Reason.NO_WORDS
            return contract.Result(post.id, "scripted", reason=reason)
        level = next((x for x in reversed(contract.Level) if x.upper() in words), contract.Level.NONE)
        sure = 0.4 if "UNSURE" in words else 1.0
        probabilities = {x.value: sure if x == level else (1 - sure) / 3 for x in contract.Level}
        return contract.Result(
            post.id,
            "scripted",
            language="en",
            level=level,
            probabilities=probabilities,
            urgency=probabilities["moderate"] + probabilities["severe"],
            about=contract.About.SELF,
            other_at_risk=float("OTHER" in words),
            distress=float("DISTRESS" in words),
            evidence=tuple(contract.Span("text", *m.span()) for m in re.finditer(level.upper(), post.text)),
            stressors=tuple(
                contract.Span("text", *m.span(), "work") for m in re.finditer("lost my job", post.text)
            ),
            topics={"anxiety": float("panic" in words)},
        )


@cache
def real_scorer():
    from classifiers.posts import load_scorer

    return load_scorer()


def grant(forum, member="ash", **fields):
    return consent.grant(forum=forum, member_id=member, **{"policy_version": "1", **fields})


def send(forum, text, member="ash", **fields):
    """Sends one post, with no grant and no scoring, and returns its receipt."""
    fields = {"id": f"p{next(_ids)}", "created_at": timezone.now(), **fields}
    return intake.accept_posts(forum=forum, posts=[intake.IncomingPost(member=member, text=text, **fields)])[
        0
    ]


def score_all(scorer=None):
    while scoring.score_next_batch(scorer or ScriptedScorer()):
        pass


def post(forum, text, member="ash", **fields):
    """A consenting member posts and the post is scored. Returns their open case, if they have one."""
    if not Member.objects.filter(forum=forum, external_id=member).exists():
        grant(forum, member)
    send(forum, text, member, **fields)
    score_all()
    return Case.objects.open().filter(forum=forum, member__external_id=member).first()


def screen(case, user):
    return reading.read_case(case=case, user=user).screen


def decide(case, user, outcome, **fields):
    """The user opens the case and decides on what they see."""
    return decisions.decide(case=case, user=user, outcome=outcome, screen=screen(case, user), **fields)


def run_timers():
    for step in deadlines.STEPS:
        step()
