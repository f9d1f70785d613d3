from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import make_user, post
from tests.signing_in import NEW_PASSWORD, code_now, give_phone, is_in, sign_in
from triage.actions import claims, credentials, invitations, staff
from triage.errors import Refused
from triage.models import Role, User
from triage.models.invitations import Invitation, ResetLink
from triage.selectors.staff import site_admins


def change(actor, user, role, *forums):
    staff.change_staff(
        actor=actor, user=user, role=role, all_forums=not forums, forums=forums, email=user.email
    )


def invite(admin):
    invitations.invite(actor=admin, email="nia@staff.example", role=Role.ADMIN, all_forums=True, forums=[])


def successes(*actions):
    """Runs the actions at once, and counts those that are not refused."""
    start = Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            action()
        except Refused:
            return 0
        finally:
            connection.close()
        return 1

    with ThreadPoolExecutor(len(actions)) as pool:
        return sum(pool.map(run, actions))


def test_deactivation_ends_sign_ins_for_good_and_spares_others(admin, moderator, colleague, signed_in):
    first, second, other = signed_in(moderator), signed_in(moderator), signed_in(colleague)
    staff.set_active(actor=admin, user=moderator, active=False)
    assert not is_in(first)
    assert sign_in(first, "mo")["Location"] == "/accounts/inactive/"
    staff.set_active(actor=admin, user=moderator, active=True)
    assert (is_in(second), is_in(other)) == (False, True)
    sign_in(second, "mo")
    assert is_in(second)


def test_deactivation_ends_a_sign_in_that_awaits_its_code(admin, moderator):
    secret = give_phone(moderator)
    sign_in(client := Client(), "mo")
    staff.set_active(actor=admin, user=moderator, active=False)
    reply = client.post("/accounts/2fa/authenticate/", {"code": code_now(secret)})
    assert reply["Location"] == "/accounts/login/"


@pytest.mark.parametrize("how", ["deactivated", "made admin", "moved", "widened"])
def test_a_claim_is_freed_just_when_its_holder_can_no_longer_work_it(
    admin, moderator, forum, other_forum, how
):
    claims.claim_case(case=(case := post(forum, "SEVERE")), user=moderator)
    {
        "deactivated": lambda: staff.set_active(actor=admin, user=moderator, active=False),
        "made admin": lambda: change(admin, moderator, Role.ADMIN, forum),
        "moved": lambda: change(admin, moderator, Role.MODERATOR, other_forum),
        "widened": lambda: change(admin, moderator, Role.MODERATOR),
    }[how]()
    case.refresh_from_db()
    assert case.claimant == (moderator if how == "widened" else None)


def test_links_that_an_admin_has_seen_end_with_their_role(admin, moderator):
    invite(bea := make_user("bea", Role.ADMIN))
    credentials.issue_reset_link(user=moderator, actor=bea)
    change(admin, bea, Role.MODERATOR)
    assert (Invitation.objects.count(), ResetLink.objects.count()) == (0, 0)
    with pytest.raises(Refused, match="no longer an admin"):
        invite(bea)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(0, 4)), max_size=6))
def test_no_series_of_changes_leaves_no_site_admin(admin, forum, steps):
    with transaction.atomic():
        pair = [admin, make_user("bea", Role.ADMIN)]
        for actor, user, what in steps:
            with suppress(Refused):
                if what < 2:
                    staff.set_active(actor=pair[actor], user=pair[user], active=bool(what))
                else:
                    change(
                        pair[actor],
                        pair[user],
                        *[[Role.ADMIN], [Role.ADMIN, forum], [Role.CLINICIAN]][what - 2],
                    )
            assert site_admins().exists()
        transaction.set_rollback(True)


def test_of_admins_who_all_leave_at_once_one_stays(transactional_db):
    admins = [make_user(f"admin{n}", Role.ADMIN) for n in range(6)]
    assert successes(*(lambda a=a: staff.set_active(actor=a, user=a, active=False) for a in admins)) == 5
    assert site_admins().count() == 1


def test_links_used_by_many_at_once_work_once(transactional_db, admin):
    invite(admin)
    joining = {"invitation": Invitation.objects.get(), "name": "Nia", "password": NEW_PASSWORD}
    assert successes(*(lambda n=n: invitations.accept(username=f"nia{n}", **joining) for n in range(6))) == 1
    assert User.objects.count() == 2
    token = credentials.issue_reset_link(user=admin, actor=None).partition("#")[2]
    assert successes(*[lambda: credentials.reset_password(token=token, password=NEW_PASSWORD)] * 6) == 1
