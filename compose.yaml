# CI does not build or run this. See docs/install.md.
services:
  oncecart:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    environment:
      DATABASE_URL: postgres://oncecart@postgres/oncecart?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
      REDIS_URL: redis://redis
    env_file:
      - {path: .env, required: false} # any other settings
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    stop_grace_period: 30s # longer than a drain
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: oncecart
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=oncecart]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # Nothing in it needs to last.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]
    restart: unless-stopped

volumes:
  postgres:
