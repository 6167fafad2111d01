#include "acceptor.h"

#include "occupancy.h"
#include "runtime/log.h"
#include "waiting_room.h"
#include "workers.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define SWEEP_NS (250 * MILLISECOND_NS)

enum { ACCEPTS_PER_TURN = 256 }; /* so that a flood of new connections does not starve the rest */

enum { LISTENER, WAITING_ROOM, PLACE_RELEASED, INTERRUPTION, WATCHED_COUNT };

static const struct settings *settings;
static struct pollfd watched[WATCHED_COUNT];
static int64_t next_sweep_ns;

bool acceptor_start(const struct settings *given_settings, int listener, int place_released,
                    int interruption)
{
    settings = given_settings;
    const int waiting_room = waiting_room_open(settings);
    watched[LISTENER] = (struct pollfd){.fd = listener, .events = POLLIN};
    watched[WAITING_ROOM] = (struct pollfd){.fd = waiting_room, .events = POLLIN};
    watched[PLACE_RELEASED] = (struct pollfd){.fd = place_released, .events = POLLIN};
    watched[INTERRUPTION] = (struct pollfd){.fd = interruption, .events = POLLIN};
    return waiting_room >= 0;
}

/* At shutdown, requests may use the spare places too, in case stalled ones hold all the others. */
static bool has_place_for_request(void)
{
    if (occupancy_phase() == PHASE_STOPPING)
        return occupancy_has_place_or_spare();
    return occupancy_has_place();
}

static void serve_first_in(enum queue queue)
{
    const int socket = waiting_room_take(queue);
    workers_serve((struct admission){socket, .is_probe = queue == QUEUE_PROBES});
}

static void serve_those_waiting(void)
{
    static struct log_throttle throttle;
    while (waiting_room_count(QUEUE_PROBES) > 0 && occupancy_has_place_or_spare())
        serve_first_in(QUEUE_PROBES);
    while (waiting_room_count(QUEUE_REQUESTS) > 0 && has_place_for_request())
        serve_first_in(QUEUE_REQUESTS);
    if (waiting_room_count(QUEUE_REQUESTS) > 0)
        log_warning(&throttle, "new connections wait", "the connection limit is reached");
}

static void serve_or_queue(int socket)
{
    const bool nobody_is_ahead = waiting_room_count(QUEUE_REQUESTS) == 0;
    if (nobody_is_ahead && occupancy_has_place())
        workers_serve((struct admission){socket, .is_probe = false});
    else
        waiting_room_add(socket);
}

/* Out of descriptors or memory, the listener stays readable, and polling it would spin. */
static void pause_accepting(void)
{
    static struct log_throttle throttle;
    log_warning(&throttle, "new connections wait", strerror(errno));
    watched[LISTENER].events = 0;
}

static void accept_up_to(int most)
{
    for (int i = 0; i < most; i++) {
        const int socket = accept4(watched[LISTENER].fd, NULL, NULL, SOCK_NONBLOCK);
        if (socket >= 0) {
            serve_or_queue(socket);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno != ECONNABORTED) {
            pause_accepting();
            return;
        }
    }
}

static void sweep(int64_t now_ns)
{
    const bool stopping = occupancy_phase() == PHASE_STOPPING;
    const int64_t longest_silence_ns = stopping ? SHUTDOWN_GRACE_NS : settings->idle_timeout_ns;
    waiting_room_expire(QUEUE_SILENT, now_ns - longest_silence_ns);
    waiting_room_expire(QUEUE_REQUESTS, now_ns - settings->request_timeout_ns);
    waiting_room_expire(QUEUE_PROBES, now_ns - settings->request_timeout_ns);
    watched[LISTENER].events = POLLIN; /* ends any pause */
}

bool acceptor_take_turn(int64_t until_ns)
{
    const int limit_ms = clock_ms_until(MIN(until_ns, next_sweep_ns));
    if (poll(watched, WATCHED_COUNT, limit_ms) < 0)
        return false;

    eventfd_t ignored;
    if (watched[PLACE_RELEASED].revents)
        eventfd_read(watched[PLACE_RELEASED].fd, &ignored);
    if (watched[WAITING_ROOM].revents)
        waiting_room_read_events();
    if (watched[LISTENER].revents)
        accept_up_to(ACCEPTS_PER_TURN);
    serve_those_waiting();

    const int64_t now_ns = clock_now_ns();
    if (now_ns >= next_sweep_ns) {
        sweep(now_ns);
        next_sweep_ns = now_ns + SWEEP_NS;
    }
    return watched[INTERRUPTION].revents != 0;
}

void acceptor_close_port(void)
{
    /* Clients in the backlog believe that they are connected, and closing would reset them. */
    accept_up_to(SOMAXCONN);
    close(watched[LISTENER].fd);
    watched[LISTENER].fd = -1; /* poll skips it */
    serve_those_waiting();
}

size_t acceptor_connections_left(void)
{
    return occupancy_status().open_connections + waiting_room_total();
}

void acceptor_stop(void)
{
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        waiting_room_expire(queue, INT64_MAX);
}
