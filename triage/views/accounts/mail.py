"""Sends one-time links through the mail server that pages use."""

import logging
from datetime import timedelta
from threading import Thread
from typing import NamedTuple

from django.template.loader import render_to_string

from triage.actions.credentials import RESET_LASTS
from triage.actions.invitations import INVITATION_LASTS
from triage.connectors import paging
from triage.models import Site

log = logging.getLogger(__name__)


class Letter(NamedTuple):
    subject: str
    template: str
    lasts: timedelta


INVITATION = Letter("You are invited to Lantern", "accounts/mail/invitation.txt", INVITATION_LASTS)
RESET = Letter("Choose a new Lantern password", "accounts/mail/reset.txt", RESET_LASTS)


def send_link(site: Site, to: str, letter: Letter, link: str) -> None:
    """Raises NotDelivered."""
    body = render_to_string(letter.template, {"link": link, "lasts": letter.lasts})
    paging.send_email(site, to, letter.subject, body)


def send_reset_link_unseen(site: Site, to: str, link: str) -> None:
    """Apart from the request, whose time or outcome would tell a stranger who is on the staff."""

    def send() -> None:
        try:
            send_link(site, to, RESET, link)
        except paging.NotDelivered:
            log.exception("A password reset link could not be mailed.")

    # Fetched here, or the thread would open a database connection of its own for it.
    site.refresh_from_db(fields=["smtp_password"])
    Thread(target=send).start()
