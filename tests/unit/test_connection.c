/* One connection on a real socket, with the time in the test's hands. */
#include "../../src/server/connection.h"
#include "../../src/server/occupancy.h"
#include "../../src/server/sockets.h"
#include "unit.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

/*
 * The linker sends this program's calls here (--wrap). They cap buffers as most hosts do, and make
 * the peer seem 20 ms away.
 */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
__typeof__(setsockopt) __real_setsockopt, __wrap_setsockopt;

int __wrap_setsockopt(int socket, int level, int name, const void *value, socklen_t size)
{
    static const int usual_cap = 212992;
    const bool sets_size = level == SOL_SOCKET && (name == SO_RCVBUF || name == SO_SNDBUF);
    const bool is_capped = sets_size && *(const int *)value > usual_cap;
    return __real_setsockopt(socket, level, name, is_capped ? &usual_cap : value, size);
}

__typeof__(getsockopt) __real_getsockopt, __wrap_getsockopt;

int __wrap_getsockopt(int socket, int level, int name, void *value, socklen_t *size)
{
    const int result = __real_getsockopt(socket, level, name, value, size);
    if (level == IPPROTO_TCP && name == TCP_INFO)
        ((struct tcp_info *)value)->tcpi_min_rtt = 20000;
    return result;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

static const struct settings settings = {
    .threads = 1, .max_connections = 1, .idle_timeout_ns = 130 * SECOND_NS};
static struct connection *connection;
static int client;

static void connect_client(void)
{
    static struct request_context context;
    context = (struct request_context){&settings, metrics_new_shard(), occupancy_status};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    socket_buffers_for_listener(listener);
    ck_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
    ck_assert(listen(listener, 1) == 0);
    address.sin_port = htons((uint16_t)socket_port(listener));
    client = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(connect(client, (struct sockaddr *)&address, sizeof address) == 0);

    ck_assert_int_ge(occupancy_start(&settings), 0);
    const struct admission admission = {accept(listener, NULL, NULL), false};
    connection = connection_new(admission, occupancy_take_place(), &context);
}

static bool is_closed_after(int64_t idle_ms)
{
    connection_sweep(connection, connection->idle_since_ns + idle_ms * MILLISECOND_NS);
    return connection->state == CONNECTION_CLOSING;
}

START_TEST(an_idle_connection_gives_way_only_after_five_seconds_and_only_if_another_waits)
{
    ck_assert(!is_closed_after(129000));
    occupancy_set_waiting(1);
    ck_assert(!is_closed_after(4999));
    ck_assert(is_closed_after(5000));
    ck_assert(!occupancy_claim_eviction());
}
END_TEST

START_TEST(a_request_that_has_just_arrived_keeps_its_connection) /* _i is the phase */
{
    occupancy_set_phase((enum phase)_i);
    occupancy_set_waiting(1);
    ck_assert_int_eq(write(client, "POST", 4), 4);
    ck_assert_int_eq(poll(&(struct pollfd){connection->socket, POLLIN, 0}, 1, 5000), 1);
    ck_assert(!is_closed_after(6000));
}
END_TEST

static size_t size_of(int buffer)
{
    int bytes = 0;
    socklen_t size = sizeof bytes;
    getsockopt(connection->socket, SOL_SOCKET, buffer, &bytes, &size);
    return (size_t)bytes;
}

START_TEST(a_receive_buffer_passes_the_usual_cap_but_never_its_charge) /* _i: log2 of the upload */
{
    const size_t upload = (size_t)1 << _i;
    socket_buffers_widen_receive(&connection->buffers, upload);
    ck_assert_uint_le(size_of(SO_RCVBUF), budget_used());
    ck_assert_uint_le(budget_used(), 2 * upload);
    ck_assert_uint_ge(size_of(SO_RCVBUF), MIN(upload / 2, 2 * MIB));
}
END_TEST

START_TEST(a_send_buffer_passes_the_usual_cap_but_never_its_charge)
{
    static char block[65536];
    ck_assert(socket_buffers_widen_send(&connection->buffers, 30 * MIB));
    for (int i = 0; i < 500; i++) {
        while (send(connection->socket, block, sizeof block, MSG_DONTWAIT) > 0)
            continue;
        ck_assert_uint_le(socket_undelivered_bytes(connection->socket), budget_used());
        ck_assert_int_gt(read(client, block, sizeof block), 0);
    }
    ck_assert_uint_gt(size_of(SO_SNDBUF), MIB);
    connection_free(connection);
    ck_assert_uint_eq(budget_used(), 0);
}
END_TEST

START_TEST(a_wide_send_buffer_is_given_back_when_the_next_request_begins)
{
    ck_assert(socket_buffers_widen_send(&connection->buffers, 200 * KIB));
    connection_begin_request(connection, NULL);
    ck_assert(size_of(SO_SNDBUF) == 16 * KIB && budget_used() == 0);
}
END_TEST

START_TEST(a_distant_client_only_borrows_a_scarce_receive_buffer) /* _i: is it scarce? */
{
    ck_assert(budget_take_for_socket(_i ? 50 * MIB : 0));
    socket_buffers_widen_receive(&connection->buffers, MIB);
    ck_assert_uint_gt(size_of(SO_RCVBUF), 416 * KIB);
    ck_assert(connection->buffers.receive_is_loan == _i);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, connect_client, NULL);
    tcase_add_test(tests,
                   an_idle_connection_gives_way_only_after_five_seconds_and_only_if_another_waits);
    tcase_add_loop_test(tests, a_request_that_has_just_arrived_keeps_its_connection, PHASE_SERVING,
                        PHASE_STOPPING + 1);
    tcase_add_loop_test(tests, a_receive_buffer_passes_the_usual_cap_but_never_its_charge, 14, 27);
    tcase_add_test(tests, a_wide_send_buffer_is_given_back_when_the_next_request_begins);
    tcase_add_loop_test(tests, a_distant_client_only_borrows_a_scarce_receive_buffer, 0, 2);
    tcase_add_test(tests, a_send_buffer_passes_the_usual_cap_but_never_its_charge);
}
