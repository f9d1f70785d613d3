# Alerting rules for Prometheus, for a scrape job named `lantern`.
groups:
  - name: lantern
    rules:
      - alert: LanternUnreachable
        expr: absent(up{job="lantern"} == 1)
        for: 1m
      - alert: LanternUnhealthy
        expr: min by (part) (lantern_healthy) == 0
        for: 1m
      - alert: LanternWorkerHungOrLost
        expr: min by (queue, worker) (lantern_worker_well) == 0
        for: 3m
      - alert: LanternWorkerKeepsRestarting
        expr: max by (queue, worker) (increase(lantern_worker_restarts_total[30m])) > 3
      - alert: LanternPostsWait
        expr: max(lantern_posts_longest_wait_seconds) > 60
        for: 2m
      - alert: LanternPagesFail
        expr: max(lantern_deliveries_failing) > 0
        for: 2m
      - alert: LanternWakeUpsAreLate
        expr: time() - max(lantern_job_wake_up_timestamp_seconds{job_name="deadlines"}) > 60
        for: 5m
