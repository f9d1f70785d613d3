"""One case, as its page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from triage.models import Case, Decision, Escalation, Member, Note, Outcome, Post, Revision, State, User
from triage.models.images import Image
from triage.selectors import posts, profiles
from triage.selectors.posts import ShownPost

LATEST_POSTS = 10
EARLIER_CASES = 10


@dataclass(frozen=True)
class Screen:
    """What a person had in front of them. It goes out with the page and comes back with their decision."""

    case: int
    version: int
    level: str
    revisions: list[int]
    scores: list[int]
    images: list[int] = field(default_factory=list)


@dataclass
class CaseFile:
    case: Case
    posts: list[ShownPost]
    short_profile: list[profiles.ProfilePost]
    latest: list[ShownPost]
    earlier_cases: list[Case]
    decisions: list[Decision]
    notes: list[Note]
    escalation: Escalation | None

    @property
    def screen(self) -> Screen:
        wordings = [wording for post in self.posts for wording in post.wordings]
        revisions, scores = [w.revision.pk for w in wordings], [w.score.pk for w in wordings if w.score]
        images = [image.pk for post in self.posts for image in post.images]
        return Screen(self.case.pk, self.case.version, self.case.level, revisions, scores, images)


def open_escalation(case: Case) -> Escalation | None:
    return case.escalations.filter(ended_at=None).select_related("clinician", "by").first()


def posts_of_case(case: Case) -> QuerySet[Post]:
    """The posts that raised a concern, and whatever else the member wrote or edited while it was open."""
    meanwhile = Q(post__member=case.member_id, live=True, received_at__gte=case.opened_at)
    if case.closed_at:
        meanwhile &= Q(received_at__lte=case.closed_at)
    ids = set(case.concerns.values_list("revision__post", flat=True))
    for arrivals in (Revision.with_expired, Image.objects):
        ids |= set(arrivals.filter(meanwhile).values_list("post", flat=True))
    return Post.objects.filter(pk__in=ids - {None}).order_by("-created_at", "-pk")


def case_file(case: Case, seen: Screen | None = None, linked: Sequence[Member] = ()) -> CaseFile:
    """With `seen`, marks the posts that were not on that screen. `linked` accounts join the short profile."""
    concerning = set(case.concerns.filter(settled_by=None).values_list("revision", flat=True))
    shown = posts.shown(posts_of_case(case), concerning)
    for post in shown:
        post.new = seen is not None and (
            any(wording.revision.pk not in seen.revisions for wording in post.wordings)
            or any(image.pk not in seen.images for image in post.images)
        )
    # What is unseen comes first, then the post that gives the case its rank, then the rest, newest first.
    shown.sort(key=lambda post: (not post.new, all(w.revision.pk != case.lead_id for w in post.wordings)))
    earlier = Case.objects.filter(member=case.member_id).exclude(pk=case.pk).order_by("-opened_at")
    return CaseFile(
        case=case,
        posts=shown,
        short_profile=profiles.short_profile([case.member, *linked]),
        latest=posts.shown(posts.readable_posts(case.member)[:LATEST_POSTS]),
        earlier_cases=list(earlier.prefetch_related("decisions__by", "notes__by")[:EARLIER_CASES]),
        decisions=list(case.decisions.select_related("by")),
        notes=list(case.notes.select_related("by")),
        escalation=open_escalation(case),
    )


def can_be_reopened(decision: Decision, user: User) -> bool:
    """Only the decision that put the case where it is now, and not once a clinician has taken it up."""
    case = decision.case
    if decision.reopened_at or not case.member.consents or case.decisions.last() != decision:
        return False
    match decision.outcome:
        case Outcome.NO_ACTION | Outcome.RESPONDED:
            return case.state == State.CLOSED
        case Outcome.CLOSED:
            may = user.is_clinician or user.is_admin
            return case.state == State.CLOSED and may and decision.settled.exists()
        case Outcome.WATCH:
            return case.state == State.WATCHED
        case Outcome.ESCALATE:
            escalation = open_escalation(case)
            return escalation is not None and escalation.acknowledged_at is None
    return False
