# Lantern in containers that share no disk. See docs/deployment.md.
name: lantern

x-lantern: &lantern
  image: lantern
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  env_file: .env
  environment: &environment
    DATABASE_URL: postgresql://lantern:${POSTGRES_PASSWORD:?}@postgres/lantern
    LANTERN_LEDGER_URL: postgresql://lantern:${POSTGRES_PASSWORD:?}@ledger/ledger
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?}@redis/0
    LANTERN_URL: ${LANTERN_URL:?}
    LANTERN_MASTER_KEY: ${LANTERN_MASTER_KEY:?}
    LANTERN_HOST: 0.0.0.0
  depends_on:
    postgres: {condition: service_healthy}
    ledger: {condition: service_healthy}

x-postgres: &postgres
  image: postgres:15-bookworm
  restart: unless-stopped
  stop_grace_period: 1m
  shm_size: 256mb
  logging: *logging
  # An error quotes values in its message, and rows in its detail.
  command:
    - postgres
    - --log_min_messages=log
    - --log_min_error_statement=panic
    - --log_error_verbosity=terse
    - --log_statement=none
    - --max_connections=200
  healthcheck:
    # Over TCP, since the server that first sets the database up listens only on its socket.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=lantern]
    interval: 5s
    start_period: 5m

services:
  # Run by hand, for this and every other management command: it prints the first admin's link, and
  # `run --rm` keeps no log.
  manage:
    <<: *lantern
    build: {context: .., dockerfile: deploy/Dockerfile}
    profiles: [by-hand]
    restart: "no"
    command: [lantern, prepare]

  web:
    <<: *lantern
    command: [lantern, serve, web]

  scoring:
    <<: *lantern
    command: [lantern, serve, scoring]
    environment:
      <<: *environment
      LANTERN_DEVICE: cpu
      LANTERN_THREADS: ${LANTERN_THREADS:-1}
    deploy:
      replicas: 2
      resources:
        limits: {memory: 3g}

  scoring-gpu:
    <<: *lantern
    profiles: [gpu]
    command: [lantern, serve, scoring]
    environment:
      <<: *environment
      LANTERN_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  timers:
    <<: *lantern
    command: [lantern, serve, timers, beat]

  chores:
    <<: *lantern
    command: [lantern, serve, chores, histories, training]

  postgres:
    <<: *postgres
    environment:
      POSTGRES_USER: lantern
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]

  # A server of its own, so that no way of rolling the other one back takes this with it.
  ledger:
    <<: *postgres
    environment:
      POSTGRES_USER: lantern
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      POSTGRES_DB: ledger
    volumes: ["ledger:/var/lib/postgresql/data"]

  # It holds only wake-ups, so it saves nothing.
  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    logging: *logging
    environment:
      LANTERN_URL: ${LANTERN_URL:?}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

volumes:
  postgres:
  ledger:
  certificates:
