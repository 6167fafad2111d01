# Two replicas behind HAProxy: docker compose -f deploy/compose.yaml up --build -d
name: stonegame

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  restart: unless-stopped

x-replica: &replica
  <<: *locked-down
  build: ..
  mem_limit: 512m
  stop_grace_period: 15s # above the drain delay and timeout together

# Each replica is a service of its own, so that one can be replaced while the other serves.
services:
  replica-a:
    <<: *replica
  replica-b:
    <<: *replica
  proxy:
    <<: *locked-down
    build: proxy
    ports: ["${STONEGAME_PUBLISH:-127.0.0.1:8080}:8080"]
