import pytest

from tests.factories import make_user
from tests.members import link, write
from triage.models import Role
from triage.models.histories import Link


@pytest.fixture
def accounts(forum, other_forum):
    return write(forum, "fine"), write(other_forum, "fine", member="ash_x")


@pytest.fixture
def ask(forum, other_forum, signed_in, accounts):
    def post(user, **fields):
        return signed_in(user).post("/admin/members/", {"forum": forum.pk, "member": "ash", **fields}).text

    post.linking = {
        "step": "link",
        "other-forum": other_forum.pk,
        "other-member": " ash_x",
        "other-agreed": "on",
    }
    return post


def test_an_admin_links_is_warned_before_erasing_and_unlinks(admin, ask, accounts):
    assert "The accounts are linked" in ask(admin, **ask.linking)
    assert "already linked" in ask(admin, **ask.linking)
    assert "their 1 linked account" in ask(admin, step="confirm")
    assert "ash_x is no longer linked" in ask(admin, unlink=accounts[1].pk)
    assert not Link.objects.exists()


@pytest.mark.parametrize(
    ("change", "why"),
    [({"other-agreed": ""}, "required"), ({"other-member": "nobody"}, "no consenting member")],
)
def test_a_link_takes_the_person_s_agreement_and_a_consenting_member(admin, ask, change, why):
    assert why in ask(admin, **ask.linking | change)
    assert not Link.objects.exists()


def test_an_admin_of_one_forum_neither_links_nor_sees_nor_unlinks_another_s_member(
    admin, forum, ask, accounts
):
    flo = make_user("flo", Role.ADMIN, forum)
    ask(flo, **ask.linking)
    assert not Link.objects.exists()
    link(admin, *accounts)
    page = ask(flo, unlink=accounts[1].pk)
    assert ("ash_x" in page, "Elsewhere" in page, "And 1 in a forum" in page) == (False, False, True)
    ask(flo, unlink=accounts[0].pk)
    assert not Link.objects.exists()
