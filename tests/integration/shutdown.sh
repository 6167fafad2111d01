# shellcheck shell=bash
# Signals and draining.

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

test_a_second_signal_ends_the_delay() {
    start --drain-delay 8
    SECONDS=0
    kill -INT "$pid"
    eventually logged '"signal":"SIGINT"'
    stop
    ((SECONDS < 4))
}

test_the_drain_timeout_ends_a_stalled_request() {
    start --drain-timeout 0.2 --threads 2 --access-log
    crowd 2 "$(post_head 99)["
    eventually metric_is http_requests_in_flight 3
    stop
    logged '"drain timed out","connections":2}'
    equal "$(grep -c '"request aborted"' "$scratch/log")" 2
}

test_shutdown_waits_until_a_slow_reader_has_its_answer() {
    start
    zeros 70000 '"includeDp":true,'
    upload
    eventually metric_is games_solved_total 1
    kill -TERM "$pid"
    sleep 0.9
    logged '"stopped"' && fail "it left with the answer in its socket"
    equal "$(tail -c 8 <&"$socket")" '7,7,0]}'
    exits_cleanly
}

test_those_still_waiting_at_the_drain_timeout_hear_503() {
    start --max-connections 1 --drain-timeout 0.2
    crowd 12 "$(post_head 99)[" # more than the spare places
    eventually logged 'new connections wait'
    stop
    receive_overloaded
}

test_shutdown_waits_for_a_request_that_is_on_its_way() {
    start
    freeze
    connect
    kill -TERM "$pid"
    kill -CONT "$pid"
    eventually logged '"draining"'
    send "$(post_head ${#ROW})$ROW"
    receive_bob
    exits_cleanly
}

test_a_signal_that_the_parent_blocked_still_stops_it() {
    : >"$scratch/log"
    env --block-signal=TERM "$STONEGAME" --port 0 2>>"$scratch/log" &
    pid=$!
    trap stop EXIT
    listening
    kill -TERM "$pid"
    eventually logged '"stopped"'
    exits_cleanly
}

test_sighup_drains() {
    start
    connect
    send "$(post_head ${#ROW})${ROW:0:9}"
    kill -HUP "$pid"
    eventually logged '"signal":"SIGHUP"'
    send "${ROW:9}"
    receive_bob
    exits_cleanly
}

test_sighup_is_ignored_under_nohup() {
    trap '' HUP
    start
    kill -HUP "$pid"
    sleep 0.1
    call /readyz
    equal "$status" 200
}

test_shutdown_answers_those_who_wait_behind_stalled_requests() {
    start --max-connections 5 --drain-timeout 1
    crowd 5 "$(post_head 99)["
    crowd 15 "$(post_head ${#ROW})$ROW"
    local seated=("${sockets[@]}")
    eventually logged 'new connections wait'
    freeze
    crowd 15 "$(post_head ${#ROW})$ROW" # these are still in the listener's backlog
    kill -TERM "$pid"
    kill -CONT "$pid"
    for socket in "${seated[@]}" "${sockets[@]}"; do receive_bob; done
    exits_cleanly
}
