"""The lines of a list of cases.

Every moderator's list is drawn again every four seconds. In the template language, that was half of its cost.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from html import escape

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.safestring import SafeString, mark_safe

from triage.models import Case, State, User, Why
from triage.selectors.queue import Row
from triage.templatetags.lantern import case_chip, duration

register = template.Library()

_REASONS = {why.value: escape(str(why.label)) for why in Why}
_WAITING = (State.QUEUED, State.ESCALATED)


@register.filter
def case_ids(rows: Sequence[Row]) -> str:
    return " ".join([str(row.case.pk) for row in rows])


@register.simple_tag(takes_context=True)
def case_rows(context: template.Context, rows: Sequence[Row], page: str, query: str = "") -> SafeString:
    """`page` names the address to which a line leads."""
    user, now = context["user"], timezone.now()
    before, _, after = escape(reverse(page, args=[0]) + (f"?{query}" if query else "")).partition("0")
    lines = [_line(row, f"{before}{row.case.pk}{after}", user, now) for row in rows]
    return mark_safe(f'<ol class="rows">{"".join(lines)}</ol>')


def _line(row: Row, href: str, user: User, now: datetime) -> str:
    """Every word that a person or a forum chose is escaped here."""
    case = row.case
    excerpt = "" if user.hide_text else f'<span class="excerpt" dir="auto">{escape(row.excerpt)}</span>'
    waiting = f" · waiting {duration(now - case.waiting_since)}" if case.state in _WAITING else ""
    holder = f"<span>{escape(words)}</span>" if (words := _holder(row, user, now)) else ""
    return f"""
<li><a id="row-{case.pk}" class="row band-{case.band}" href="{href}">
  <span class="line"><strong class="name">{escape(row.member)}</strong>{_chip(case.level, case.why)}</span>
  <span class="line"><span class="why">{_REASONS[case.why]}</span> {_clock(case, now)}</span>
  {excerpt}
  <span class="line muted"><span>{escape(row.forum)}{waiting}</span> {holder}</span>
</a></li>"""


@cache
def _chip(level: str, why: str) -> str:
    return case_chip(Case(level=level, why=why))


def _clock(case: Case, now: datetime) -> str:
    if case.state == State.QUEUED and case.deadline:
        gap = duration(now - case.deadline)
        return (
            f'<strong class="late">{gap} overdue</strong>'
            if case.deadline <= now
            else f"<span>{gap} left</span>"
        )
    if case.state == State.WATCHED and case.watch_until:
        return f"<span>until {format_date(timezone.localtime(case.watch_until), 'j M')}</span>"
    return f"<span>closed {duration(now - case.closed_at)} ago</span>" if case.closed_at else ""


def _holder(row: Row, user: User, now: datetime) -> str:
    case = row.case
    if row.escalation:
        return str(row.escalation.clinician or "Paging…")
    if case.claim_expires_at and case.claim_expires_at > now:
        return "Yours" if case.claimed_by_id == user.pk else f"With {row.claimant}"
    return "You passed" if user.pk in case.passed_by else ""
