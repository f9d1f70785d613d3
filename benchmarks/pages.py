"""Each page's time and queries at 1,000 and at 1,000,000 posts, and the queue against Django's admin.

    python -m benchmarks.pages --home FOLDER

The first run builds its databases in FOLDER, which takes minutes and 4 GB. Later runs reuse them.
"""

from pathlib import Path

from benchmarks.harness import in_turns, machine, options, own_home, row, table

SMALL = 1000
STOCK_ADMIN = "/stock-admin/triage/case/"
MODERATOR = {
    "Queue": "/queue/",
    "Queue, its refresh": "/queue/rows/",
    "Queue, last full page": "/queue/?after={late_case}",
    "Queue, one level": "/queue/?level=low",
    "Queue, one forum": "/queue/?forum=2",
    "Queue, commonest topic": "/queue/?topic={common_topic}",
    "Queue, rarest topic": "/queue/?topic={rare_topic}",
    "Queue, three filters": "/queue/?level=low&topic={common_topic}&stressor={common_stressor}",
    "Queue, filtered to nothing": "/queue/?level=not_scored",
    "Closed cases": "/queue/?state=closed",
    "Closed cases, only mine": "/queue/?state=closed&mine=on",
    "Next": "POST /queue/next/",
    "Next, rarest topic": "POST /queue/next/?topic={rare_topic}",
    "Case": "/cases/{case}/",
    "Case of the member with most posts": "/cases/{prolific_case}/",
    "Member": "/members/{member}/",
    "Member with most posts": "/members/1/",
}
ADMIN = {
    "Audit log": "/admin/audit/",
    "Audit log, last full page": "/admin/audit/?before=52",
    "Audit log, one event": "/admin/audit/?event=note_added",
    "Audit log, one person and forum": "/admin/audit/?person=1&forum=2",
    "Audit log, a person with no such event": "/admin/audit/?person=3&event=note_added",
    "Audit log, one member": "/admin/audit/?member=1",
    "Audit log, up to a day long ago": "/admin/audit/?last_day={long_ago}",
    "Decisions": "/admin/audit/decisions/",
    "Decisions, disputed": "/admin/audit/decisions/?review=disputed",
    "Dashboard, 24 hours": "/admin/dashboard/?period=day",
    "Dashboard, 30 days": "/admin/dashboard/?period=month",
    "Dashboard, 52 weeks": "/admin/dashboard/?period=year",
}
PAGES = {
    "moderator": MODERATOR,
    "quiet_moderator": {"Queue, as staff of the quietest forum": "/queue/"},
    "admin": ADMIN,
    "quiet_admin": {"Audit log, as staff of the quietest forum": "/admin/audit/"},
}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", default="", help="the pages whose names contain this")
    chosen = parser.parse_args()
    with own_home(chosen.home, "benchmarks.stock_admin.settings"):
        from benchmarks.visitor import Visitor

        sizes = (SMALL, chosen.posts)
        visitors = {user: [Visitor(user, posts) for posts in sizes] for user in PAGES}
        table("Page", *(f"{posts:,} posts" for posts in sizes), "Ratio", "Queries")
        for user, pages in PAGES.items():
            for name, url in pages.items():
                if chosen.only in name:
                    visits = [visitor.visit(url) for visitor in visitors[user]]
                    queries = dict.fromkeys(str(visit.queries()) for visit in visits)
                    small, large = in_turns(visits, chosen.rounds)
                    row(name, _ms(small), _ms(large), f"{large / small:.2f}", " and ".join(queries))

        table("Posts", "Queue", "Django admin", "Times as fast")
        for posts, visitor in zip(sizes, visitors["moderator"], strict=True):
            rivals = [visitor.visit("/queue/"), visitor.visit(STOCK_ADMIN)]
            ours, theirs = in_turns(rivals, chosen.rounds)
            row(f"{posts:,}", _ms(ours), _ms(theirs), f"{theirs / ours:.1f}")
        print(f"\n{machine()}")


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms"


if __name__ == "__main__":
    main()
