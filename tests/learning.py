"""Short ways to set a scene for retraining and the model registry."""

from dataclasses import replace

from django.db import connection

from tests.factories import ScriptedScorer, decide, grant, post
from triage.actions import registry, training_consent
from triage.actions import shadow as shadow_scores
from triage.models import Member, Outcome, Via
from triage.selectors import shadow
from triage.selectors.lessons import ONE_KEPT_OUT_IN
from triage.selectors.registry import live_bundle

FILES = (b"description", b"weights")
PASSED = [{"name": "Plans are urgent", "posts": 10, "right": 10, "shipped": 10, "needed": 9}]


def allow(forum, member="ash", allowed=True, **fields):
    return training_consent.choose(forum=forum, member_id=member, allowed=allowed, via=Via.FORUM, **fields)


def join(forum, name, *, kept_out=False, trains=True):
    """A new member, with an id that puts them on the side of the split that is asked for."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval('triage_member_id_seq')")
        (pk,) = cursor.fetchone()
        while ((pk + 1) % ONE_KEPT_OUT_IN == 0) != kept_out:
            pk += 1
        cursor.execute("SELECT setval('triage_member_id_seq', %s)", [pk])
    grant(forum, name)
    if trains:
        allow(forum, name)
    return Member.objects.get(forum=forum, external_id=name)


def judged(forum, user, name, text, level="", id=None, **side):
    """A new member posts, and the team decides, correcting the level if one is given."""
    member = join(forum, name, **side)
    decide(post(forum, text, name, id=id or name), user, Outcome.RESPONDED, corrected_level=level)
    return member


class Reworded(ScriptedScorer):
    """Another model: it reads one word as the scripted one reads another."""

    def __init__(self, **words):
        self.words = words

    def score(self, posts):
        for old, new in self.words.items():
            posts = [replace(each, text=each.text.replace(old, new)) for each in posts]
        return [replace(result, model="reworded") for result in super().score(posts)]


def in_shadow(bundle=None, *, tokens=(), hard_cases=PASSED, version=None):
    bundle = bundle or registry.add(files=FILES)
    version = version or f"en-{bundle.pk}"
    registry.accept(bundle, language="en", version=version, tokens=tokens, hard_cases=hard_cases)
    bundle.refresh_from_db()
    return bundle


def compared(bundle, scorer=None):
    live = live_bundle("en")
    parts = shadow.wanted(bundle, live)
    posts = list(shadow.unread(bundle, str(live), parts).values())
    results = zip((scorer or ScriptedScorer()).score(posts), ScriptedScorer().score(posts), strict=True)
    shadow_scores.record(bundle, live, str(live), parts, list(results))
    bundle.refresh_from_db()
    return bundle
