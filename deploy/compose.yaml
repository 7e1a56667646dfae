services:
  zedcade:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # Announcements do not cross Docker's bridge. On Linux, replace `ports` with
    # `network_mode: host` to appear in the LAN's list.
    ports:
      - "8048:8048"
      - "8049:8049"
    environment:
      ZEDCADE_PASSWORD: ${ZEDCADE_PASSWORD:-}
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
