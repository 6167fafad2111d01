# shellcheck shell=bash
# Narrow and wide socket buffers.

# The sizes of the receive and send buffers of the server's one connection.
buffer_sizes() {
    ss -Htm state established "sport = :$port" | sed -n 's/.*,rb\([0-9]*\),.*,tb\([0-9]*\),.*/\1 \2/p'
}
buffers_are_narrow() { [[ $(buffer_sizes) == '16384 16384' ]]; }

test_buffers_are_wide_and_charged_only_while_a_connection_moves_much() {
    needs ss
    start
    connect
    send "$(post_head ${#ROW})$ROW"
    receive_bob
    buffers_are_narrow

    zeros 70000 '"includeDp":true,'
    send "$(post_head "$(wc -c <"$scratch/row")")"
    cat "$scratch/row" >&"$socket"
    eventually metric_is 'http_requests_total{route="/solve",status="200"}' 2
    local receive send
    read -r receive send < <(buffer_sizes)
    ((receive > 140000 && send > 140000))
    metric_exceeds memory_budget_used_bytes $((receive + send))

    receive
    send "$(post_head 99)[" # a small request that stays in progress
    eventually buffers_are_narrow
    eventually metric_is memory_budget_used_bytes 0
    hang_up
}

test_an_idle_connection_gives_its_wide_buffers_back() {
    start
    zeros 70000 '"includeDp":true,'
    upload
    receive
    eventually metric_is memory_budget_used_bytes 0
    hang_up
}

test_with_no_memory_for_wide_buffers_a_request_goes_on_narrow() {
    start --max-memory 1M
    zeros 50000 '"includeDp":true,'
    call /solve --data-binary "@$scratch/row"
    equal "$status $(header Connection) ${body: -7}" '200 close 7,7,0]}'
}

test_a_client_that_pipelines_and_never_reads_is_charged_for_its_answers() {
    start --drain-timeout 0
    local request
    request=$(post_head ${#ROW})$ROW
    connect
    for _ in {1..3000}; do printf '%b' "$request"; done | timeout 2 cat >&"$socket" || true
    eventually metric_exceeds memory_budget_used_bytes 100000
}
