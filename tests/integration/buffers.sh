# shellcheck shell=bash
# Narrow and wide socket buffers.

# The sizes of the receive and send buffers of the server's one connection.
buffer_sizes() {
    ss -Htm state established "sport = :$port" | sed -n 's/.*,rb\([0-9]*\),.*,tb\([0-9]*\),.*/\1 \2/p'
}
buffers_are() { [[ $(buffer_sizes) == "$1" ]]; }

test_buffers_are_narrow_until_a_connection_moves_much_and_are_then_charged() {
    needs ss
    start
    connect
    send "$(post_head ${#ROW})$ROW"
    receive_bob
    buffers_are '16384 16384'

    zeros 70000 '"includeDp":true,'
    send "$(post_head "$(wc -c <"$scratch/row")")"
    cat "$scratch/row" >&"$socket"
    eventually metric_is 'http_requests_total{route="/solve",status="200"}' 2
    local receive send
    read -r receive send < <(buffer_sizes)
    ((receive > 140000 && send > 140000))
    metric_exceeds memory_budget_used_bytes $((receive + send))

    # The receive buffer stays wide, since the client has been promised its room.
    receive
    eventually buffers_are "$receive 16384"
    sleep 1.5
    buffers_are "$receive 16384"
    metric_is memory_budget_used_bytes "$receive"
    hang_up
    eventually metric_is memory_budget_used_bytes 0
}

test_idle_connections_leave_a_third_of_the_wide_buffers_to_others() {
    start --max-memory 32M # of which sockets may take 4 MiB
    zeros 100000
    for _ in {1..12}; do
        upload
        receive
        equal "$status $(header Connection)" '200 '
    done
    metric_exceeds memory_budget_used_bytes $((2 << 20))
    (($(metric memory_budget_used_bytes) <= (4 << 20) * 2 / 3))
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
