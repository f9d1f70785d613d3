"""Staff accounts, and the one-time links that lead to them."""

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from triage.errors import Refused
from triage.models import Role, User
from triage.models.invitations import Invitation, ResetLink
from triage.selectors.access import token_digest

_apps = Authenticator.objects.filter(type=Authenticator.Type.TOTP)


def everyone() -> QuerySet[User]:
    staff = User.objects.annotate(has_second_factor=Exists(_apps.filter(user=OuterRef("pk"))))
    return staff.prefetch_related("forums").order_by("-is_active", "username")


def site_admins() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role=Role.ADMIN, all_forums=True)


def has_second_factor(user: User) -> bool:
    return _apps.filter(user=user).exists()


def user_called(login: str) -> User | None:
    """By user name or e-mail address. No user name holds an @, so the two cannot be confused."""
    return User.objects.filter(Q(username__iexact=login) | Q(email__iexact=login)).first() if login else None


def user_with_email(email: str) -> User | None:
    # Not iexact, which would take a dotless i for a dotted one, and so one address for another.
    return User.objects.filter(email=email.lower()).first() if email and email.isascii() else None


def invitations() -> QuerySet[Invitation]:
    """Expired ones too, so that an admin sees who never joined."""
    return Invitation.objects.exclude(email="").prefetch_related("forums").order_by("email")


def invitation_for(email: str) -> Invitation | None:
    live = invitations().filter(expires_at__gt=timezone.now())
    return live.filter(email=email.lower()).first() if email.isascii() else None


def invitation_with_token(token: str) -> Invitation:
    invitation = Invitation.objects.filter(digest=token_digest(token), expires_at__gt=timezone.now()).first()
    if invitation is None or (not invitation.email and site_admins().exists()):
        raise Refused("This link has been used, has expired or is incomplete. Ask for a new one.")
    return invitation


def user_with_reset_token(token: str) -> User:
    links = ResetLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    if link := links.filter(digest=token_digest(token)).first():
        return link.user
    raise Refused("This link has been used, has expired or is incomplete. Ask for a new one.")
