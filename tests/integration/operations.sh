# shellcheck shell=bash
# Settings and metrics.

# exits STATUS TEXT FLAG...
exits() {
    local output code=0
    output=$(timeout 10 "$STONEGAME" "${@:3}" 2>&1) || code=$?
    equal "${*:3}: $code" "${*:3}: $1"
    contains "$output" "$2"
}

test_version_and_help() {
    exits 0 'stonegame 1.' --version
    exits 0 '--max-body SIZE, $'STONEGAME_MAX_BODY --help
}

test_a_bad_setting_is_named() {
    for bad in port=80x port=65536 port=-1 port=1.5 threads=0 max-body=1X max-body=1e3 max-body= max-body=1i \
        max-memory=1K max-connections=1K idle-timeout=0 drain-delay=nan access-log=maybe \
        cors-origin=https://a.example/ cors-origin=a.example cors-origin=https://A.example \
        cors-origin=https://a.example:443 cors-origin=https://a.example,https://b.example \
        kernel=neon host= host=127.0.0.1:80 unknown=1; do
        exits 2 "--${bad%=*}" "--$bad"
    done
    exits 2 '--port needs a value' --port
    exits 2 '8080 is not a flag' 8080
    STONEGAME_THREADS=many exits 2 STONEGAME_THREADS
}

test_a_flag_wins_over_its_variable() {
    PORT=bad STONEGAME_PORT=tcp://service:80 STONEGAME_THREADS=3 STONEGAME_MAX_BODY=1G \
        STONEGAME_KERNEL=portable STONEGAME_DRAIN_TIMEOUT='' start --max-body 2k --max-memory 3Mi --idle-timeout 1.5
    for member in '"host":"127.0.0.1"' '"threads":3,' '"max_body":2048,"max_memory":3145728,' '"kernel":"portable"' \
        '"idle_timeout":1.5,' '"drain_timeout":5}'; do
        contains "$(<"$scratch/log")" "$member"
    done
    bob_wins -d "$ROW"
}

# MHD_VERSION proves that a run which is meant for one libmicrohttpd has loaded that one.
test_the_start_up_line_names_what_is_in_use() {
    start
    for member in '"version":"1.' '"kernel":"' "\"libmicrohttpd\":\"${MHD_VERSION:+$MHD_VERSION\"}" \
        '"max_memory":' '"idle_timeout":130,'; do
        contains "$(<"$scratch/log")" "$member"
    done
}

test_the_connection_limit_fits_the_descriptor_limit() {
    ulimit -n 100
    start --threads 1
    contains "$(<"$scratch/log")" '"max_connections":60,"max_waiting":20,'
}

test_a_port_in_use_and_the_healthcheck() {
    start
    exits 1 'Address already in use' --port "$port"
    exits 0 '' --healthcheck --port "$port"
    stop
    exits 1 'Connection refused' --healthcheck --port "$port"
}

test_metrics() {
    start --kernel portable
    bob_wins -d "$ROW"
    call /solve/batch -d '{"games":[[1],[1,2]]}'
    refused 400 invalid_stone /solve/batch -d '{"games":[[1],[2.5]]}' # solves none
    call /made-up
    eventually metric_is 'http_requests_total{route="unknown",status="404"}' 1
    call /metrics
    for line in 'http_requests_total{route="/solve",status="200"} 1' 'games_solved_total 3' \
        'stones_solved_total 7' 'http_request_duration_seconds_bucket{route="/solve",le="+Inf"} 1' \
        'http_request_duration_seconds_bucket{route="/solve",le="10"} 1' \
        'http_request_duration_seconds_count{route="/solve/batch"} 2' \
        'http_requests_total{route="/solve/batch",status="400"} 1'; do
        contains "$body" "stonegame_$line"$'\n'
    done
    contains "$body" 'kernel="portable"} 1'
    lacks "$body" made-up
    contains "$body" '{route="/solve",status="503"} 0'
    lacks "$body" '{route="/healthz",status="415"}'

    connect
    send "$(post_head 3)[1" && sleep 0.11 && send ']'
    eventually metric_is 'http_request_duration_seconds_bucket{route="/solve",le="10"}' 2
    (($(metric 'http_request_duration_seconds_bucket{route="/solve",le="0.1"}') < 2))
}

test_promtool_accepts_the_metrics() {
    needs promtool
    start
    bob_wins -d "$ROW"
    call /metrics
    promtool check metrics <"$scratch/body"
}

test_every_setting_has_its_help_and_says_what_it_takes() {
    local help flag
    help=$("$STONEGAME" --help)
    lacks "$help" '(null)'
    while read -r flag; do
        lacks "$(timeout 10 "$STONEGAME" "$flag=" 2>&1 || true)" '(null)'
    done < <(sed -n 's/^  \(--[a-z-]*\) .*/\1/p' <<<"$help")
}

test_every_route_answers_a_method_that_it_allows() {
    start
    call /metrics
    local path method
    while read -r path; do
        call "$path" -X BREW
        method=$(header Allow | cut -d, -f1)
        call "$path" -X "$method"
        [[ $status == 200 || $status == 400 ]] || fail "$method $path gave $status"
    done < <(sed -n 's/.*_count{route="\(\/[^"]*\)".*/\1/p' <<<"$body")
}
