# Two servers with one lobby. Set ZEDCADE_HOST to the name or number by which players reach this
# machine, and POSTGRES_PASSWORD to anything long. For another server, copy `b` with other ports.
x-server: &server
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    ZEDCADE_PASSWORD: ${ZEDCADE_PASSWORD:-}
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
  entrypoint:
    - zedcade-server
    - --data-dir=/data
    - --name=${ZEDCADE_NAME:-Zedcade}
    - --redis=redis://valkey
    - --database=postgresql://zedcade@postgres/zedcade
  networks: [default, private]
  depends_on:
    postgres: { condition: service_healthy }
    valkey: { condition: service_healthy }
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  a:
    <<: *server
    command: ["--advertise=${ZEDCADE_HOST:?}:8048", "--public-url=http://${ZEDCADE_HOST}:8049/"]
    ports: ["8048:8048", "8049:8049"]
    volumes: ["a:/data", "library:/data/library"]
  b:
    <<: *server
    command: ["--advertise=${ZEDCADE_HOST}:8050", "--public-url=http://${ZEDCADE_HOST}:8051/"]
    ports: ["8050:8048", "8051:8049"]
    volumes: ["b:/data", "library:/data/library"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: zedcade
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=zedcade]
      interval: 2s
    networks: [private]
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s
    networks: [private]
    restart: unless-stopped

networks:
  private:
    internal: true

volumes:
  a:
  b:
  library:
  database:
