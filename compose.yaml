# This file has not been run: see "Docker" in docs/deployment.md.
#
# As it is, it runs one node on Redis, which keeps no history. For PostgreSQL, events and alerts, put this in .env:
#   COMPOSE_PROFILES=postgres
#   POSTGRES_PASSWORD=<from openssl rand -hex 32>
#   WORLDMON_DATABASE_URL=postgres://worldmon:<the same>@postgres/worldmon
x-node: &node
  build: .
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    # A port or a directory in .env is meant for the host.
    WORLDMON_PORT: "8787"
    WORLDMON_DATA_DIR: /data/.worldmon
    WORLDMON_REDIS_URL: redis://redis:6379
  read_only: true
  cap_drop: [ALL]
  depends_on:
    redis:
      condition: service_healthy
    postgres:
      condition: service_healthy
      required: false

services:
  worldmon:
    <<: *node
    command: serve --host 0.0.0.0 ${COMPOSE_PROFILES:+--role api}
    ports:
      - "127.0.0.1:8787:8787"

  ingest:
    <<: *node
    profiles: [postgres]
    command: serve --host 0.0.0.0 --role ingest
    deploy:
      replicas: 2

  postgres:
    image: postgres:15-bookworm
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: worldmon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "worldmon"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command: redis-server --appendonly yes --appendfsync everysec --maxmemory 1gb --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 30

volumes:
  postgres:
  redis:
