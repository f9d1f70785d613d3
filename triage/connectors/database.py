"""The settings of each database session. They are not options of the connection, which poolers refuse."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

SESSION = {
    # Postgres would spend up to half a second compiling a query that runs in five milliseconds.
    "jit": "off",
    # It would keep the locks of a machine that has vanished for two hours.
    "tcp_keepalives_idle": 15,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


@receiver(connection_created)
def set_up_session(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    with connection.wrap_database_errors:
        connection.connection.execute("; ".join(f"SET {name} = {value}" for name, value in SESSION.items()))
