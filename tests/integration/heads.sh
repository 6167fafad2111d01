# shellcheck shell=bash
# Heads and chunk framing that reach the edges of libmicrohttpd's buffer, where its faults lie.

test_no_head_or_chunk_ends_the_process_or_leaks_a_connection() {
    needs python3
    start --threads 1 --idle-timeout 1
    python3 tests/integration/sweep_heads.py "$port"
    eventually metric_is http_requests_in_flight 1
    eventually metric_is http_open_connections 1
    bob_wins -d "$ROW"
}

test_a_query_of_any_shape_is_ignored() {
    start
    for query in "$(printf 'a%.0s' {1..15500})" "a=$(printf 'b%.0s' {1..15500})" \
        "$(printf 'a=1&%.0s' {1..2000})" '%00' ''; do
        connect
        send "GET /healthz?$query HTTP/1.0\r\n\r\n"
        receive
        equal "$status $body" '200 {"status":"ok"}'
    done
}

test_long_cookies_get_their_answer_on_the_shipped_library() {
    [[ ${MHD_IS_SHIPPED:-} ]] || skip "this libmicrohttpd may parse cookies, which halves their room"
    start
    bob_wins -d "$ROW" -H "Cookie: a=$(printf 'b%.0s' {1..30000})"
}

# Versions differ in whether they confirm a new connection at once or in their next run.
test_connections_that_arrive_together_are_told_apart() {
    start --threads 1
    freeze
    crowd 8 "$(post_head ${#ROW} 'Connection: close\r\n')$ROW"
    kill -CONT "$pid"
    for socket in "${sockets[@]}"; do receive_bob; done
    eventually metric_is http_open_connections 1
}
