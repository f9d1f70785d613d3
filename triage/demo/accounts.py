import secrets
from datetime import time

from django.db import transaction

from triage.errors import Refused
from triage.models import Role, Shift, Site, User


def require_demo() -> None:
    if not Site.get().demo:
        raise Refused("This is not the demo's database. Start the demo with `scripts/run --demo`.")


@transaction.atomic
def reset_accounts() -> dict[str, str]:
    """Gives each role an account with a new random password, and returns the passwords."""
    require_demo()
    passwords = {}
    for role in Role:
        fields = {"role": role, "all_forums": True, "is_active": True, "first_name": f"Demo {role}"}
        user, created = User.objects.update_or_create(username=role.value, defaults=fields)
        passwords[role.value] = secrets.token_hex(8)
        user.set_password(passwords[role.value])
        user.save()
        if created and user.is_clinician:
            Shift.objects.bulk_create(
                Shift(user=user, step=1, weekday=day, starts=time(0), ends=time(0), time_zone="UTC")
                for day in range(7)
            )
    return passwords
