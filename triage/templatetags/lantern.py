from datetime import datetime, timedelta

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from triage.finders import plotly_map_style_ids
from triage.models import Case, Level, Why
from triage.text.highlights import Piece
from triage.text.labels import stressor_label, topic_label

register = template.Library()
register.filter(stressor_label)
register.filter(topic_label)
register.simple_tag(plotly_map_style_ids, name="plotly_style_ids")

_LEVELS = dict(Level.choices)
_REASON_CHIPS: dict[str, tuple[str, str]] = {
    Why.OTHER_AT_RISK: ("warn", "Someone else"),
    # Alike, or the chip would give a blind review away.
    Why.DISTRESS: ("", "Routine"),
    Why.SAMPLED: ("", "Routine"),
}
_DECISION_KEYS = {"responded": "r", "watch": "w", "escalate": "e", "no_action": "a", "pass": "p"}


@register.filter
def duration(length: timedelta) -> str:
    minutes = int(abs(length.total_seconds()) // 60)
    if minutes < 1:
        return "under 1 min"
    if minutes < 120:
        return f"{minutes} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


@register.filter
def gap(moment: datetime) -> str:
    """How far a moment is from now, either way."""
    return duration(timezone.now() - moment)


@register.filter(expects_localtime=True)
def when(moment: datetime) -> SafeString:
    year = "" if moment.year == timezone.localtime().year else f" {moment.year}"
    shown = f"{moment.day} {moment:%b}{year}, {moment:%H:%M}"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%A, %Z}", shown
    )


@register.simple_tag
def level_chip(level: str) -> SafeString:
    return format_html(
        '<span class="chip level-{}">{}</span>', level or "unscored", _LEVELS.get(level, "Not scored")
    )


@register.simple_tag
def case_chip(case: Case) -> SafeString:
    """At the level of no risk, the chip says what kind of case it is."""
    if case.level == Level.NONE and case.why in _REASON_CHIPS:
        return format_html('<span class="chip {}">{}</span>', *_REASON_CHIPS[case.why])
    return level_chip(case.level)


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, label: str, exact: bool = False) -> SafeString:
    url, path = reverse(name), context.request.path
    here = path == url or (path.startswith(url) and not exact)
    return format_html('<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' if here else ""), label)


@register.filter
def decision_key(outcome: str) -> str:
    return _DECISION_KEYS.get(outcome, "")


@register.filter
def marked(pieces: list[Piece]) -> SafeString:
    """A post's words, escaped, with its evidence, stressors and quotes marked."""
    html = []
    for piece in pieces:
        words = escape(piece.text)
        if piece.stressors:
            words = format_html('<mark class="stressor">{}</mark>', words)
        if piece.evidence:
            words = format_html('<mark class="evidence">{}</mark>', words)
        html.append(format_html('<span class="quoted">{}</span>', words) if piece.quoted else words)
        # The label is drawn by the stylesheet, so that copying the post copies only the member's words.
        html += [
            format_html('<span class="label" data-label="{}"></span>', stressor_label(c))
            for c in piece.labels
        ]
    return mark_safe("".join(html))
