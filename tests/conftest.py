import atexit
import os
import shutil
import tempfile

import django
from hypothesis import HealthCheck, settings

# Before Django reads its settings: tests never touch the developer's own home or servers.
for name in [name for name in os.environ if name.startswith(("LANTERN_", "DATABASE_URL", "CELERY_"))]:
    del os.environ[name]
os.environ["LANTERN_HOME"] = tempfile.mkdtemp(prefix="lantern-tests-")
os.environ["DJANGO_SETTINGS_MODULE"] = "triage.settings"
atexit.register(shutil.rmtree, os.environ["LANTERN_HOME"], ignore_errors=True)
django.setup()

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

pytest_plugins = ["tests.fixtures", "tests.forums.fixtures"]
