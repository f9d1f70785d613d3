from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from triage.models import Member, User
from triage.selectors.dashboard import agreement, backlog, tallies, themes, waits
from triage.selectors.dashboard.scope import PERIODS, Scope


def test_an_upgrade_counts_what_is_already_there(released):
    then = timezone.now() - timedelta(days=3)
    later = then + timedelta(minutes=20)
    admin = released("User", username="ada", role="admin", all_forums=True)
    forum = released("Forum", name="Harbour")
    member = released("Member", forum=forum, external_id="ash", consent_at=then)

    def scored(level, **found):
        post = released("Post", forum=forum, member=member, external_id=level, created_at=then)
        revision = released("Revision", post=post, number=1, live=True, reading="scored", received_at=then)
        unused = {"probabilities": {}, "relevance": 0, "other_at_risk": 0, "distress": 0}
        return released("Score", revision=revision, member=member, level=level, **unused, **found)

    scored("none", topics=["anxiety"])
    score = scored("severe", topics=["anxiety"], stressors=[{"category": "work"}])
    case = released("Case", member=member, forum=forum, state="escalated", opened_at=then)
    clock = {"since": then, "deadline": then + timedelta(minutes=15), "read_at": later}
    released("Concern", case=case, score=score, why="severe", **clock)
    released("Decision", case=case, by=admin, at=later, outcome="escalate", level="severe")
    released("Escalation", case=case, level="severe", at=later, acknowledged_at=later + timedelta(minutes=2))

    call_command("migrate", verbosity=0)

    scope = Scope.of(User.objects.get(), PERIODS["week"])
    assert [sum(counts) for counts in themes.by_hour(scope).values()] == [1, 1]
    assert (sum(themes.topics(scope)["anxiety"]), sum(themes.stressors(scope)["work"])) == (2, 1)
    assert [(str(row.median), row.missed) for row in waits.to_first_read(scope)] == [("20 min 0 s", 1)]
    assert [(str(row.median), row.on_target) for row in waits.to_acknowledgement(scope)] == [("2 min 0 s", 1)]
    assert agreement.with_the_model(scope) == [agreement.Agreement("severe", kept=1)]
    assert backlog.now(scope)["escalated"] == 1
    assert set(tallies.scores(scope.forums, scope.whole)) == {
        ("", "none", True, False),
        ("", "severe", True, True),
    }
    Member.objects.get().delete()
    assert (themes.topics(scope), backlog.now(scope)["escalated"]) == ({}, 0)
