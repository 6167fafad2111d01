# shellcheck shell=bash
# Restarts the replicas in turn, and then crowds one, through the real proxy.
source tests/deploy/common.sh
: "${engine:?}" "${image:?}"

compose=(docker compose)
if ! docker compose version >/dev/null 2>&1; then
    skip_without docker-compose
    compose=(docker-compose)
fi
compose+=(--progress quiet -f deploy/compose.yaml -p "$image")
export STONEGAME_PUBLISH=127.0.0.1:18471
url=http://$STONEGAME_PUBLISH

if [[ $engine == podman ]]; then
    export DOCKER_HOST=unix://$scratch/podman.sock
    podman system service --time 0 "$DOCKER_HOST" &
    within_a_minute test -S "$scratch/podman.sock"
fi
trap '"${compose[@]}" down; jobs -pr | xargs -r kill; rm -rf "$scratch"' EXIT

# These are the names that Compose would build.
for replica in a b; do "$engine" tag "$image" "$image-replica-$replica"; done
"${compose[@]}" up -d --no-build --pull never

# scrape HOST:PORT, from inside the Compose network.
scrape() {
    "$engine" exec "$image-proxy-1" bash -c \
        "exec 3<>/dev/tcp/${1/://} && printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3 && cat <&3"
}
shows() { scrape "$1" | grep "^$2"; }
has_metric() { shows "$1:8080" "stonegame_$2"; }
is_hidden() { [[ $(curl -s --noproxy '*' -o /dev/null -w '%{http_code}' "$url" --request-target "$1") == 404 ]]; }
has_solved() { has_metric "$1" 'games_solved_total [1-9]'; }
times_logged() { "$engine" logs "$image-$1-1" 2>&1 | grep -c "$2" || true; }

check "the proxy serves" within_a_minute get "$url/solve" -d '[1]'
for target in /metrics '/metrics?a' "$url/metrics"; do check "it hides $target" is_hidden "$target"; done
while read -r target; do
    check "Prometheus can scrape $target" within_a_minute shows "$target" '# TYPE'
done < <(grep -oE '[a-z-]+:[0-9]{4}' deploy/prometheus.yaml)
node tests/deploy/load.mjs steady "$url" 180 &
load=$!
for replica in replica-a replica-b; do
    check "$replica takes load" within_a_minute has_solved "$replica"
done
for replica in replica-a replica-b; do
    "${compose[@]}" up -d --no-build --pull never --no-deps --force-recreate "$replica"
    check "$replica takes load after its restart" within_a_minute has_solved "$replica"
done
kill "$load"
check "no request failed" wait "$load"

"${compose[@]}" stop replica-b
downs=$(times_logged proxy 'replicas/a is DOWN')
node tests/deploy/load.mjs crowd "$url" 7 &
load=$!
sleep 2
check "the proxy lets 350 of 1,850 uploads in, and queues the rest" \
    within_a_minute has_metric replica-a 'http_requests_in_flight 351$'
check "its metrics show that queue" \
    within_a_minute shows proxy:8405 'haproxy_backend_current_queue{proxy="replicas"} 1[0-9][0-9][0-9]$'
check "one replica answers them all" wait "$load"
check "and is never marked down" test "$(times_logged proxy 'replicas/a is DOWN')" = "$downs"
