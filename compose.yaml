# This file has not been run: see "Docker" in docs/deployment.md.
services:
  worldmon:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:8787:8787"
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
  redis:
