"""Replies to a member, and what they start from."""

from typing import Any

from django.db.models import QuerySet

from triage.models import Case, Forum, Member, State, User
from triage.models.replies import Draft, Reply, ReplyKit
from triage.selectors.cases import open_escalation
from triage.selectors.connections import discourse_of, reply_hook_of
from triage.text.reply_templates import fill


def replies_of(member: Member) -> QuerySet[Reply]:
    """From all their cases: a reply that fails after its case has closed opens a new one."""
    return Reply.objects.filter(case__member=member).select_related("by")


def replies_to(member: Member) -> list[dict[str, Any]]:
    """For the member's own download, which names no staff."""
    return [
        dict(row) for row in replies_of(member).values("title", "text", "progress", "asked_at", "sent_at")
    ]


def kit_of(forum: Forum) -> ReplyKit:
    return ReplyKit.objects.filter(forum=forum).first() or ReplyKit(forum=forum)


def templates_for(case: Case) -> list[dict[str, str]]:
    kit = kit_of(case.forum)
    values = {"member": str(case.member), "forum": case.forum.name, "crisis_lines": kit.crisis_lines}
    return [
        {"name": each["name"], "title": fill(each["title"], values), "text": fill(each["text"], values)}
        for each in kit.templates
    ]


def draft_of(case: Case, user: User) -> Draft | None:
    return Draft.objects.filter(case=case, by=user).first()


def why_not_write(case: Case, user: User) -> str:
    """Empty if the user may write to the member from this case."""
    if not case.member.consents:
        return "The member has withdrawn consent, so Lantern sends them nothing."
    if not (discourse_of(case.forum) or reply_hook_of(case.forum)):
        return "This forum is not set up for replies from Lantern, so write to the member on the forum."
    if case.state == State.CLOSED:
        return "This case is closed. Reopen it to write to the member."
    escalation = open_escalation(case)
    holder = escalation.clinician if escalation else case.claimant
    return f"{holder} is working on this case." if holder not in (None, user) else ""
