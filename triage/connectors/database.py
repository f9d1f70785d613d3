"""Makes PostgreSQL notice a machine that has vanished. By default it would keep its locks for two hours."""

from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver


@receiver(connection_created)
def ask_for_keepalives(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    # Not among the options of the connection, which poolers refuse.
    if settings.HOME.shared:
        connection.connection.execute(
            "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; "
            "SET tcp_user_timeout = 30000"
        )
