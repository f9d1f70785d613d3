"""Gunicorn's settings. There is no access log, because an address can hold a signed link."""

from lantern import variables

worker_class = "gthread"
workers = variables.number("WEB_CONCURRENCY", 2, range(1, 1000))
threads = 8
graceful_timeout = 5
control_socket_disable = True
logger_class = "triage.web_server_log.Logger"
