"""Tables and constraints. Workflow lives in triage.actions."""

from triage.models import (
    blind_reviews,
    connections,
    corrections,
    deployment,
    histories,
    images,
    imports,
    invitations,
    registry,
    replies,
    reviews,
    tallies,
)
from triage.models.alerts import Alert, Cause, Channel, Delivery, Route, Shift
from triage.models.audit import AuditEntry, Event
from triage.models.cases import Case, Concern, Decision, Note, Outcome, ShiftNote, State, Why
from triage.models.clinic import Care, ClinicalEntry, Escalation
from triage.models.forums import ApiToken, Forum
from triage.models.members import ConsentChange, Member, Tombstone, Via
from triage.models.posts import Level, Post, Reading, Revision, Score
from triage.models.site import Pulse, Site
from triage.models.staff import Role, User
