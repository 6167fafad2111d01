# shellcheck shell=bash
# Settings, logs, metrics and shutdown.

# exits STATUS TEXT FLAG...
exits() {
    local output
    output=$(timeout 10 "$STONEGAME" "${@:3}" 2>&1)
    equal "${*:3}: $?" "${*:3}: $1"
    contains "$output" "$2"
}

test_version_and_help() {
    exits 0 'stonegame 1.' --version
    exits 0 '--max-body SIZE, $'STONEGAME_MAX_BODY --help
}

test_a_bad_setting_is_named() {
    for bad in port=80x port=65536 port=-1 port=1.5 threads=0 max-body=1X max-body=1e3 max-body= \
        max-memory=1K max-connections=1K idle-timeout=0 drain-delay=nan access-log=maybe \
        kernel=neon host= host=127.0.0.1:80 unknown=1; do
        exits 2 "--${bad%=*}" "--$bad"
    done
    exits 2 '--port needs a value' --port
    exits 2 '8080 is not a flag' 8080
    STONEGAME_THREADS=many exits 2 STONEGAME_THREADS
}

test_a_flag_wins_over_its_variable() {
    PORT=bad STONEGAME_PORT=tcp://service:80 STONEGAME_THREADS=3 STONEGAME_MAX_BODY=1G \
        STONEGAME_KERNEL=portable STONEGAME_DRAIN_TIMEOUT='' start --max-body 2k --idle-timeout 1.5
    for member in '"host":"127.0.0.1"' '"threads":3,' '"max_body":2048,' '"kernel":"portable"' \
        '"idle_timeout":1.5,' '"drain_timeout":5}'; do
        contains "$(<"$scratch/log")" "$member"
    done
    bob_wins -d "$ROW"
}

# MHD_VERSION proves that a run which is meant for one libmicrohttpd has loaded that one.
test_the_start_up_line_names_what_is_in_use() {
    start
    for member in '"version":"1.' '"kernel":"' "\"libmicrohttpd\":\"${MHD_VERSION:-}" '"max_memory":'; do
        contains "$(<"$scratch/log")" "$member"
    done
}

test_the_connection_limit_fits_the_descriptor_limit() {
    ulimit -n 100
    start --threads 1
    contains "$(<"$scratch/log")" '"max_connections":80,'
}

test_a_port_in_use_and_the_healthcheck() {
    start
    exits 1 'Address already in use' --port "$port"
    exits 0 '' --healthcheck --port "$port"
    stop
    exits 1 'Connection refused' --healthcheck --port "$port"
}

test_the_access_log() {
    start --access-log
    local trace=4bf92f3577b34da6a3ce929d0e0e4736
    call /solve -d '[8675309]' -H 'X-Request-ID: first' -H "traceparent: 00-$trace-00f067aa0ba902b7-01"
    call / --request-target $'/"\\\xff' -H 'X-Request-ID: second' \
        -H "traceparent: 00-$trace-0000000000000000-01"
    call / --request-target "/$(printf '"%.0s' {1..999})"
    stop
    local log
    log=$(<"$scratch/log")
    contains "$log" '"message":"request","method":"POST","path":"/solve","status":200,"code":"",'
    contains "$log" "\"request_id\":\"first\",\"trace_id\":\"$trace\"}"
    contains "$log" '"path":"/\"\\","status":404,"code":"not_found",'
    contains "$log" '"request_id":"second","trace_id":""}'
    contains "$log" "\"path\":\"/$(printf '\\"%.0s' {1..199})\",\"status\":404,"
    lacks "$log" 8675309
    equal "$(grep -cE '^\{"time":"[0-9-]{10}T[0-9:]{8}\.[0-9]{3}Z","level":"info","message":"request",.*,"duration_us":[0-9]+,"bytes_in":9,"bytes_out":80,' <<<"$log")" 1
}

test_requests_are_not_logged_by_default() {
    start
    bob_wins -d "$ROW"
    stop
    lacks "$(<"$scratch/log")" '"request"'
}

test_metrics() {
    start --kernel portable
    bob_wins -d "$ROW"
    call /solve/batch -d '{"games":[[1],[1,2]]}'
    call /made-up
    eventually metric_is 'http_requests_total{route="unknown",status="404"}' 1
    call /metrics
    for line in 'http_requests_total{route="/solve",status="200"} 1' 'games_solved_total 3' \
        'stones_solved_total 7' 'http_request_duration_seconds_bucket{route="/solve",le="+Inf"} 1' \
        'http_request_duration_seconds_count{route="/solve/batch"} 1'; do
        contains "$body" "stonegame_$line"$'\n'
    done
    contains "$body" 'kernel="portable"} 1'
    lacks "$body" made-up
}

test_promtool_accepts_the_metrics() {
    command -v promtool >/dev/null || skip "promtool is not installed"
    start
    bob_wins -d "$ROW"
    call /metrics
    promtool check metrics <"$scratch/body"
}

refuses_connections() { ! connect 2>/dev/null; }

test_sigterm_fails_readiness_and_then_finishes_what_is_in_flight() {
    start --drain-delay 1
    connect
    local idle=$socket
    connect
    send "$(post_head ${#ROW})${ROW:0:9}"
    kill -TERM "$pid"
    eventually logged '"draining"'
    refused 503 shutting_down /readyz
    call /healthz
    equal "$status" 200
    bob_wins -d "$ROW"
    equal "$(header Connection)" close

    socket=$idle is_closed
    (refuses_connections) || fail "it still accepts"
    send "${ROW:9}"
    receive_bob
    exits_cleanly
}

test_the_drain_timeout_ends_a_stalled_request() {
    start --drain-timeout 0.2
    connect
    send "$(post_head 99)["
    eventually metric_is http_requests_in_flight 2
    stop
    logged '"drain timed out"'
}

test_shutdown_waits_until_a_slow_reader_has_its_answer() {
    start
    zeros 70000 '"includeDp":true,'
    connect
    send "$(post_head "$(wc -c <"$scratch/row")")"
    cat "$scratch/row" >&"$socket"
    eventually metric_is games_solved_total 1
    kill -TERM "$pid"
    sleep 0.7
    logged '"stopped"' && fail "it left with the answer in its socket"
    equal "$(tail -c 8 <&"$socket")" '7,7,0]}'
    exits_cleanly
}
