#include "door.h"

#include "http/request.h"
#include "runtime/machine.h"
#include "sockets.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

/* A connection that waits for a place. It has only its socket, with a small buffer. */
struct guest {
    TAILQ_ENTRY(guest) link;
    int socket;
    enum guest_state { SILENT, ASKING, PROBE } state;
    int64_t since_ns;
};

static bool watch(const struct door *door, int socket, void *source)
{
    struct epoll_event event = {.events = EPOLLIN | EPOLLET, .data.ptr = source};
    return epoll_ctl(door->epoll, EPOLL_CTL_ADD, socket, &event) == 0;
}

bool door_open(struct door *door, struct service *service, int listener, int epoll)
{
    *door = (struct door){.service = service, .listener = listener, .epoll = epoll};
    TAILQ_INIT(&door->silent);
    TAILQ_INIT(&door->asking);
    return watch(door, listener, door);
}

static void unlist(struct door *door, struct guest *guest)
{
    struct guests *list = guest->state == SILENT ? &door->silent : &door->asking;
    TAILQ_REMOVE(list, guest, link);
    door->service->waiting -= guest->state != SILENT;
}

/* Returns the guest's socket. */
static int dismiss(struct door *door, struct guest *guest)
{
    const int socket = guest->socket;
    epoll_ctl(door->epoll, EPOLL_CTL_DEL, socket, NULL);
    unlist(door, guest);
    door->guest_count--;
    free(guest);
    return socket;
}

static void turn_away(struct door *door, int socket)
{
    static struct log_throttle throttle;
    /* Reading what has arrived keeps the close from being a reset, unless more comes. */
    char unread[WAITING_BUFFER_BYTES];
    if (recv(socket, unread, sizeof unread, 0) > 0) {
        request_turn_away(socket, &door->service->shards[0].metrics);
        log_warning(&throttle, "request shed", "it could wait no longer for --max-connections");
    }
    close(socket);
}

void door_notice(struct door *door, void *source)
{
    static struct log_throttle throttle;
    if (source == door) {
        door->knocked = true;
        return;
    }
    struct guest *guest = source;
    char text[WAITING_BUFFER_BYTES];
    const ssize_t length = recv(guest->socket, text, sizeof text - 1, MSG_PEEK);
    if (length <= 0) {
        if (length == 0 || errno != EAGAIN)
            close(dismiss(door, guest));
        return;
    }
    text[length] = '\0';
    const enum guest_state state = request_is_probe(text) ? PROBE : ASKING;
    if (state == guest->state)
        return;
    unlist(door, guest);
    guest->state = state;
    guest->since_ns = clock_now_ns();
    door->service->waiting++;
    if (state == PROBE) {
        TAILQ_INSERT_HEAD(&door->asking, guest, link);
    } else {
        TAILQ_INSERT_TAIL(&door->asking, guest, link);
        log_warning(&throttle, "new connections wait", "the connection limit is reached");
    }
}

/* The newest few that are silent may be probes whose bytes are on their way. */
static struct guest *least_missed(struct door *door)
{
    const size_t asking = door->service->waiting;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that TAILQ_REMOVE updates the head
    return asking == 0 || door->guest_count - asking > SPARE_CONNECTIONS
               ? TAILQ_FIRST(&door->silent)
               : TAILQ_LAST(&door->asking, guests);
}

static void seat(struct door *door, int socket)
{
    if (door->guest_count == door->service->settings->max_waiting)
        turn_away(door, dismiss(door, least_missed(door)));
    socket_keep_narrow(socket);
    struct guest *guest = malloc(sizeof *guest);
    if (!guest || !watch(door, socket, guest)) {
        free(guest);
        turn_away(door, socket);
        return;
    }
    *guest = (struct guest){.socket = socket, .state = SILENT, .since_ns = clock_now_ns()};
    TAILQ_INSERT_TAIL(&door->silent, guest, link);
    door->guest_count++;
    door_notice(door, guest);
}

/* The spare places are for probes, and at the end for those whom stalled requests would outlast. */
static bool has_place(const struct service *service, bool probe)
{
    const size_t spare = probe || service->phase >= PHASE_STOPPING ? SPARE_CONNECTIONS : 0;
    return service_connections(service) < service->settings->max_connections + spare;
}

static int accept_one(struct door *door)
{
    static struct log_throttle throttle;
    const int socket = accept4(door->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    door->knocked = socket >= 0 || errno == ECONNABORTED;
    if (!door->knocked && errno != EAGAIN) /* the next sweep tries again */
        log_warning(&throttle, "new connections wait", strerror(errno));
    return socket;
}

static struct guest *next_guest(const struct door *door)
{
    struct guest *first = TAILQ_FIRST(&door->asking);
    return first && has_place(door->service, first->state == PROBE) ? first : NULL;
}

bool door_has_work(const struct door *door)
{
    return door->knocked || next_guest(door);
}

struct arrival door_step(struct door *door)
{
    struct guest *guest = next_guest(door);
    if (guest) {
        const bool probe = guest->state == PROBE;
        return (struct arrival){dismiss(door, guest), probe};
    }
    const int socket = door->knocked ? accept_one(door) : NO_SOCKET;
    if (socket < 0 || (TAILQ_EMPTY(&door->asking) && has_place(door->service, false)))
        return (struct arrival){socket, false};
    seat(door, socket);
    return (struct arrival){NO_SOCKET, false};
}

static void expire(struct door *door, struct guests *list, int64_t before_ns)
{
    for (struct guest *next = TAILQ_FIRST(list), *guest; (guest = next);) {
        next = TAILQ_NEXT(guest, link);
        if (guest->since_ns >= before_ns)
            break;
        turn_away(door, dismiss(door, guest));
    }
}

void door_sweep(struct door *door, int64_t now_ns)
{
    struct service *service = door->service;
    const struct settings *settings = service->settings;
    const bool stopping = service->phase >= PHASE_STOPPING;
    if (stopping && door->listener >= 0) {
        /* Those in the backlog believe that they are connected, and closing would reset them. */
        for (int i = 0, socket; i < SOMAXCONN && (socket = accept_one(door)) >= 0; i++)
            seat(door, socket);
        close(door->listener);
        door->listener = -1;
    }
    door->knocked = !stopping;
    expire(door, &door->silent, now_ns - (stopping ? LAST_CALL_NS : settings->idle_timeout_ns));
    expire(door, &door->asking, now_ns - settings->request_timeout_ns);
    if (stopping && door->guest_count == 0)
        service->phase = PHASE_EMPTYING;
}

void door_close(struct door *door)
{
    expire(door, &door->silent, INT64_MAX);
    expire(door, &door->asking, INT64_MAX);
}
