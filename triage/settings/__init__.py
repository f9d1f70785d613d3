from triage.settings.accounts import *  # noqa: F403
from triage.settings.base import *  # noqa: F403
from triage.settings.jobs import *  # noqa: F403
