from typing import Any

from triage.demo import posting
from triage.management.base import LanternCommand


class Command(LanternCommand):
    help = "Posts the invented forum through the running demo's API."

    def handle(self, **options: Any) -> None:
        members, posts = posting.post_forum()
        self.stdout.write(f"The demo forum has {posts} invented posts by {members} members.")
