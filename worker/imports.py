from triage import jobs
from worker.runner import register

register(jobs.IMPORT)
