from triage import jobs
from triage.actions import uploads
from worker.runner import register

register(jobs.IMPORT, uploads.sweep, uploads.work)
