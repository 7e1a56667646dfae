# A server on the internet, behind Caddy. The name must lead to this computer's ports 80 and 443.
#   ZEDCADE_DOMAIN=games.example.org docker compose -f deploy/compose.public.yaml up -d --build
name: zedcade-public

services:
  zedcade:
    extends:
      file: compose.yaml
      service: zedcade
    ports: !reset []
    command:
      - --public-url=https://${ZEDCADE_DOMAIN:?set it to the server's public name}/
      - --proxy=172.30.48.2
      - --no-announce
    networks:
      inside:
        ipv4_address: 172.30.48.3

  caddy:
    image: caddy:2
    ports:
      - "80:80"
      - "443:443"
    environment:
      ZEDCADE_DOMAIN: ${ZEDCADE_DOMAIN}
      ZEDCADE_UPSTREAM: zedcade:8049
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      inside:
        ipv4_address: 172.30.48.2
    restart: unless-stopped

networks:
  inside:
    ipam:
      config:
        - subnet: 172.30.48.0/24

volumes:
  data:
  certificates:
