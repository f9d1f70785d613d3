"""A Discourse site on loopback, with the wire behaviour of Discourse's source and its known traps."""

import hashlib
import hmac
import itertools
import json
import re
from datetime import timedelta

from django.utils import timezone

from tests.forums.loopback import Loopback

KEY, ADMIN, GROUP, GROUP_ID = "0123456789abcdef" * 4, "care_team", "lantern", 41
OPEN, RESTRICTED = 5, 6
NOT_FOUND = (404, {"errors": ["Not found."], "error_type": "not_found"})


def stamp(**ago):
    return (timezone.now() - timedelta(**ago)).isoformat().replace("+00:00", "Z")


class DiscourseSite(Loopback):
    windowed = True
    """Whether a page of posts is a window of 50 ids that holds its edge, or the 50 posts before an id."""
    roster_page = 1000
    is_admin = True

    def __init__(self):
        super().__init__()
        self.users = {-1: {"id": -1, "username": "system", "email": "no_email"}}
        self.group = {"id": GROUP_ID, "name": GROUP, "automatic": False}
        self.group |= {"public_admission": True, "public_exit": True}
        self.categories = {OPEN: ("Support", False), RESTRICTED: ("Members’ lounge", True)}
        self.joined, self.topics, self.posts, self.messages = {}, {}, {}, []
        self.asked_at, self.refused_for_rate = [], 0
        self._post_ids = itertools.count(1)

    # What people do on the site.

    def user(self, name, *, joins=True):
        user_id = 7000 + len(self.users) + len(self.messages)
        self.users[user_id] = {"id": user_id, "username": name, "email": f"{name}@mail.example"}
        if joins:
            self.join(user_id)
        return user_id

    def join(self, user_id):
        self.joined[user_id] = stamp()

    def delete_user(self, user_id):
        self.users.pop(user_id)
        self.joined.pop(user_id, None)

    def write(self, user_id, raw, *, topic=None, title="A topic", category=OPEN, days_ago=0, post_type=1):
        """With no category, it is a private message."""
        if topic is None:
            topic = 300 + len(self.topics)
            self.topics[topic] = {
                "id": topic,
                "title": title,
                "category_id": category,
                "archetype": "regular" if category else "private_message",
                "deleted_at": None,
                "created_by": {"id": user_id, "username": self.users[user_id]["username"]},
            }
        post_id, now = next(self._post_ids), stamp(days=days_ago)
        self.posts[post_id] = {
            "id": post_id,
            "user_id": user_id,
            "username": self.users[user_id]["username"],
            "raw": raw,
            "cooked": f"<p>{raw}</p>",
            "created_at": now,
            "updated_at": now,
            "version": 1,
            "post_number": 1 + sum(post["topic_id"] == topic for post in self.posts.values()),
            "post_type": post_type,
            "hidden": False,
            "user_deleted": False,
            "deleted_at": None,
            "topic_id": topic,
        }
        return self.posts[post_id]

    def edit(self, post, raw, **fields):
        post.update(raw=raw, updated_at=stamp(), **fields)

    # What it sends.

    def post_hook(self, post):
        return {"post": self._listed(post) | {"topic_archetype": self.topics[post["topic_id"]]["archetype"]}}

    def group_hook(self, user_id):
        return {"group_user": {"id": 1, "group_id": GROUP_ID, "user_id": user_id}}

    def headers(self, event, body, secret):
        return {
            "X-Discourse-Instance": self.url,
            "X-Discourse-Event": event,
            "X-Discourse-Event-Signature": "sha256="
            + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest(),
        }

    # What it answers.

    def answer(self, request):
        now = timezone.now()
        self.asked_at = [at for at in self.asked_at if now - at < timedelta(minutes=1)]
        if len(self.asked_at) >= 60:
            self.refused_for_rate += 1
            return 429, "Slow down, too many requests", {"Retry-After": 60}
        self.asked_at.append(now)
        if (request.headers["Api-Key"], request.headers["Api-Username"]) != (KEY, ADMIN):
            return 403, {"errors": ["The API username or key is invalid."], "error_type": "invalid_access"}
        if request.method == "POST":
            return self._message(json.loads(request.body))
        routes = {
            r"/session/current": lambda: {"current_user": {"username": ADMIN, "admin": self.is_admin}},
            r"/site": lambda: {"categories": [self._category(number) for number in self.categories]},
            r"/c/(\d+)/show": lambda number: (
                number in self.categories and {"category": self._category(number)}
            ),
            r"/posts": lambda: self._latest(int(request.query.get("before", 0))),
            r"/posts/(\d+)": self.posts.get,
            r"/posts/by_number/(\d+)/(\d+)": self._post_at,
            r"/t/(\d+)": lambda topic: self.topics.get(topic) or (404, "<h1>Oops!</h1>"),
            r"/t/external_id/([\w-]+)": self._by_external_id,
            r"/user_actions": lambda: self._activity(request.query),
            f"/groups/{self.group['name']}": lambda: {"group": self.group},
            f"/groups/{self.group['name']}/members": lambda: self._roster(request.query),
            r"/admin/users/(-?\d+)": self._user,
            r"/u/(\w+)/emails": lambda name: {"email": self._named(name)["email"]},
        }
        for pattern, route in routes.items():
            if match := re.fullmatch(pattern + r"\.json", request.path):
                found = route(*(int(part) if part.lstrip("-").isdigit() else part for part in match.groups()))
                return found if isinstance(found, tuple) else (200, found) if found else NOT_FOUND
        return NOT_FOUND

    def _category(self, number):
        name, restricted = self.categories[number]
        return {"id": number, "name": name, "read_restricted": restricted}

    def _listed(self, post):
        topic = self.topics[post["topic_id"]]
        return post | {"topic_title": topic["title"], "category_id": topic["category_id"]}

    def _public(self):
        def is_public(post, topic):
            return (
                post["post_type"] == 1
                and topic["category_id"]
                and not (post["deleted_at"] or topic["deleted_at"])
            )

        return [
            post for post in reversed(self.posts.values()) if is_public(post, self.topics[post["topic_id"]])
        ]

    def _latest(self, before):
        if self.windowed:
            top = before or max(self.posts, default=0)
            page = [post for post in self._public() if top - 50 < post["id"] <= top]
        else:
            page = [post for post in self._public() if not before or post["id"] < before][:50]
        return {"latest_posts": [self._listed(post) for post in page]}

    def _post_at(self, *place):
        return next((p for p in self.posts.values() if (p["topic_id"], p["post_number"]) == place), None)

    def _named(self, name):
        return next((user for user in self.users.values() if user["username"] == name), None)

    def _activity(self, query):
        if user := self._named(query["username"]):
            own = [post for post in self._public() if post["user_id"] == user["id"]][int(query["offset"]) :]
            actions = [
                {name: post[name] for name in ("topic_id", "post_number", "created_at")}
                | {"post_id": post["id"] if post["post_number"] > 1 else None}
                for post in own[:30]
            ]
            return {"user_actions": actions}
        return None

    def _roster(self, query):
        members = [
            {"id": user_id, "username": self.users[user_id]["username"], "added_at": added_at}
            for user_id, added_at in sorted(self.joined.items(), key=lambda each: each[1], reverse=True)
            if query.get("filter", "") in self.users[user_id]["username"]
        ]
        offset, limit = int(query.get("offset", 0)), min(int(query["limit"]), self.roster_page)
        meta = {"total": len(self.joined), "limit": limit, "offset": offset}
        return {"members": members[offset : offset + limit], "meta": meta}

    def _user(self, user_id):
        if self.is_admin and user_id in self.users:
            return self.users[user_id] | {"groups": [{"id": 10}, *[self.group] * (user_id in self.joined)]}
        return None

    def _message(self, message):
        """Takes a repeat as a new message, as Discourse does after two minutes without an external id."""
        if not self._named(message["target_recipients"]):
            return 422, {"action": "create_post", "errors": ["One of the users could not be found."]}
        self.messages.append(message)
        return 200, {"id": next(self._post_ids), "topic_id": 900 + len(self.messages)}

    def _by_external_id(self, external_id):
        if any(message["external_id"] == external_id for message in self.messages):
            return 301, "", {"Location": f"{self.url}/t/checking-in/901.json"}
        return None
