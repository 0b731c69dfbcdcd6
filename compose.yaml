# One server on PostgreSQL. docs/deploying.md says how to make the .env file that it needs.
services:
  punctual:
    build: .
    environment:
      DATABASE_URL: postgres://punctual:${POSTGRES_PASSWORD:?Set it in .env, in letters and digits}@postgres/punctual
      PUNCTUAL_ADMIN_TOKEN: ${PUNCTUAL_ADMIN_TOKEN:?Set it in .env, to 24 characters or more}
    ports:
      - '127.0.0.1:4000:4000'
    volumes:
      - punctual:/data
    depends_on:
      postgres:
        condition: service_healthy
    # Attempts in flight get 25 s to finish.
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: punctual
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: ['CMD', 'pg_isready', '--host=127.0.0.1', '--username=punctual']
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  punctual:
  postgres:
