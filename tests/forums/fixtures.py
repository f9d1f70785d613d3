"""A forum that is connected to a loopback Discourse site, or to a receiver of replies."""

import json

import pytest
from django.apps import apps
from django.test import Client

from tests.forums.discourse import ADMIN, GROUP, KEY, DiscourseSite
from tests.forums.receiver import ReplyReceiver
from triage.actions import reply_sending, reply_setup
from triage.actions.discourse import rounds, setup
from triage.models import Member, Post


class Connected(DiscourseSite):
    def connect(self, forum, admin):
        self.forum = forum
        trial, self.secret = setup.connect(
            forum=forum,
            actor=admin,
            url=self.url,
            api_key=KEY,
            username=ADMIN,
            group=GROUP,
            policy_version="1",
        )
        assert not trial.failure
        return self

    def hook(self, event, payload, secret=None):
        body = json.dumps(payload).encode()
        headers = self.headers(event, body, secret or self.secret)
        return Client(enforce_csrf_checks=True).post(
            f"/hooks/discourse/{self.forum.pk}/", body, "application/json", headers=headers
        )

    def announce(self, event, post):
        assert self.hook(event, self.post_hook(post)).status_code == 200

    def work(self):
        return rounds.run_round(self.forum.pk)

    def member(self, name="ash"):
        """Someone who has joined the group, as Lantern knows."""
        user_id = self.user(name)
        self.hook("user_added_to_group", self.group_hook(user_id))
        self.work()
        return user_id

    def names(self):
        return set(Member.objects.filter(forum=self.forum, held_until=None).values_list("name", flat=True))

    def words(self, post):
        """The wordings that Lantern holds of a post, in order of arrival."""
        held = Post.objects.filter(forum=self.forum, external_id=post["id"], revisions__isnull=False)
        return list(held.order_by("revisions__number").values_list("revisions__text", flat=True))

    def is_deleted(self, post):
        return Post.objects.get(forum=self.forum, external_id=post["id"]).deleted_at is not None


@pytest.fixture
def discourse(forum, admin, wait):
    with Connected() as site:
        site.connect(forum, admin).work()
        yield site


@pytest.fixture
def receiver(forum, admin):
    with ReplyReceiver() as server:
        server.secret = reply_setup.set_reply_hook(forum=forum, actor=admin, url=f"{server.url}/replies")
        yield server


def send_replies():
    for reply_id in reply_sending.lease_replies(10):
        reply_sending.advance(reply_id)


def everything_stored():
    return repr([list(model.objects.values()) for model in apps.get_app_config("triage").get_models()])
