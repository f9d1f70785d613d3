"""Pages, as staff see them."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from triage.models import Alert, Case, Cause, Delivery, State, User
from triage.models.cases import QUEUE_ORDER
from triage.selectors.access import forums_of, scoped
from triage.selectors.compiled import compiled

FAILURES_SHOWN_FOR = timedelta(days=1)


def alerts_of(user: User) -> QuerySet[Alert]:
    """A moderator sees only what was sent to them."""
    alerts = Alert.objects.filter(Q(forum=None) | Q(forum__in=forums_of(user)))
    to_all = ~Q(cause=Cause.YOUR_CASE) if user.is_clinician or user.is_admin else Q(pk=None)
    return alerts.filter(to_all | Q(first_to=user)).select_related("forum", "acknowledged_by")


def waiting_for(user: User) -> QuerySet[Alert]:
    """The pages that have reached the user and that nobody has acknowledged."""
    reached = Exists(Delivery.objects.filter(alert=OuterRef("pk"), user=user))
    return alerts_of(user).filter(reached, ended_at=None, acknowledged_at=None).order_by("pk")


@compiled
def first_waiting_for(user: User, count: int) -> QuerySet[Alert]:
    return waiting_for(user)[:count]


def failed_deliveries(user: User) -> QuerySet[Delivery]:
    recent = Delivery.objects.filter(created_at__gte=timezone.now() - FAILURES_SHOWN_FOR).exclude(error="")
    return (
        recent.filter(alert__in=alerts_of(user))
        .select_related("alert", "user", "channel")
        .defer("channel__url")
        .order_by("-pk")
    )


def overdue_cases(user: User) -> QuerySet[Case]:
    overdue = Case.objects.filter(state=State.QUEUED, band__lte=3, deadline__lte=timezone.now())
    return scoped(overdue, user).select_related("forum").order_by(*QUEUE_ORDER)
