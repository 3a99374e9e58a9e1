# One gateway on Postgres, reachable from this host alone. See docs/reference/operations.md.
name: teamgate

services:
  gateway:
    build: ..
    command: [up]
    environment:
      TEAMGATE_DATABASE_URL: postgres://teamgate@postgres/teamgate
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random password}
      TEAMGATE_EDGE_PUBLIC_URL: http://localhost:7420
      TEAMGATE_CONTROL_PUBLIC_URL: http://localhost:7421
      TEAMGATE_ALLOW_NETWORK: ${TEAMGATE_ALLOW_NETWORK:-}
      # No load balancer has to be told first.
      TEAMGATE_SHUTDOWN_DELAY_MS: "0"
    ports:
      - 127.0.0.1:7420:7420
      - 127.0.0.1:7421:7421
    volumes:
      - gateway:/var/lib/teamgate
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 60s
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

  # Runs the stdio servers of bridge.json, with --profile bridge. See docs/guides/deploy.md.
  bridge:
    profiles: [bridge]
    build: ..
    command: [bridge, --config, /etc/teamgate/bridge.json, --control-url, "http://127.0.0.1:7421"]
    environment:
      TEAMGATE_BRIDGE_TOKEN: ${TEAMGATE_BRIDGE_TOKEN:-}
    # The gateway's loopback, so that no ticket or secret crosses a network. It shares none of the gateway's files.
    network_mode: service:gateway
    volumes:
      - type: bind
        source: ${TEAMGATE_BRIDGE_CONFIG:-./bridge.json}
        target: /etc/teamgate/bridge.json
        read_only: true
      - bridge:/var/lib/teamgate
    tmpfs: [/tmp]
    depends_on:
      gateway:
        condition: service_healthy
        restart: true
    read_only: true
    cap_drop: [ALL]
    # Docker's default profiles forbid the namespaces and mounts of a sandbox.
    security_opt: ["no-new-privileges:true", "seccomp=unconfined", "apparmor=unconfined", "systempaths=unconfined"]
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: teamgate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first, temporary server does not serve.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, teamgate]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  bridge:
  gateway:
  postgres:
