from typing import Any

from django.db import models

from triage.keys import cipher


class EncryptedField(models.TextField):
    """Text that the database and its backups hold only in encrypted form."""

    def get_prep_value(self, value: Any) -> str | None:
        return cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *args: Any) -> str | None:
        return cipher().decrypt(value).decode() if value else value
