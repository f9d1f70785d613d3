"""Sends a message by e-mail or through Apprise."""

from urllib.request import urlopen

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from triage.models import Site
from triage.models.site import Security

TIMEOUT = 10


class NotDelivered(Exception):
    """The message is fit to show to an admin."""


def send_email(site: Site, to: str, subject: str, body: str) -> None:
    backend = EmailBackend(
        host=site.smtp_host,
        port=site.smtp_port,
        username=site.smtp_user,
        password=site.smtp_password,
        use_tls=site.smtp_security == Security.STARTTLS,
        use_ssl=site.smtp_security == Security.TLS,
        timeout=TIMEOUT,
    )
    try:
        EmailMessage(subject, body, site.smtp_sender, [to], connection=backend).send()
    except (OSError, ValueError) as error:
        raise NotDelivered(f"The mail server did not take it: {error}") from error


def is_channel_address(url: str) -> bool:
    # Apprise loads all its plug-ins on import, which a web process seldom needs.
    import apprise

    return apprise.Apprise.instantiate(url) is not None


def send_to_channel(url: str, subject: str, body: str) -> None:
    import apprise

    if not apprise.Apprise(url).notify(title=subject, body=body, notify_type=apprise.NotifyType.WARNING):
        raise NotDelivered("The service could not be reached, or refused the message.")


def ping(url: str) -> None:
    urlopen(url, timeout=TIMEOUT).close()
