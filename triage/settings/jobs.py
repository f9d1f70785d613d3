import os
from pathlib import Path

from lantern import variables
from triage.settings.base import HOME

SCORING_DEVICE = variables.choice("LANTERN_DEVICE", "auto", "cpu", "cuda")
SCORING_THREADS = variables.number("LANTERN_THREADS", 0, range(1025)) or None
POST_METHODS = [Path(path) for path in os.environ.get("LANTERN_POST_METHODS", "").split(os.pathsep) if path]

if broker := os.environ.get("CELERY_BROKER_URL"):
    CELERY_BROKER_URL = broker
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"socket_timeout": 5, "socket_connect_timeout": 1}
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "triage.connectors.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(HOME.broker),
        "data_folder_out": str(HOME.broker),
        "control_folder": str(HOME.broker / "control"),
        "polling_interval": 0.05,
    }
# A wake-up that cannot be sent is given up at once: the next sweep finds the work.
CELERY_BROKER_TRANSPORT_OPTIONS["max_retries"] = 0
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BEAT_SCHEDULER = "worker.beat:WakingScheduler"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_REDIRECT_STDOUTS = False
