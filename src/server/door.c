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

static struct {
    int listener;                     /* -1 once it is closed */
    int epoll;                        /* of the listener and the guests */
    TAILQ_HEAD(guests, guest) silent; /* have sent nothing, so nobody makes room for them */
    struct guests asking;             /* probes first, and then in the order that they asked */
} door;

/* A guest's bytes stay unread, so only new ones raise an event. NULL stands for the listener. */
static bool watch(int socket, struct guest *guest)
{
    struct epoll_event event = {.events = guest ? EPOLLIN | EPOLLET : EPOLLIN, .data.ptr = guest};
    return epoll_ctl(door.epoll, EPOLL_CTL_ADD, socket, &event) == 0;
}

int door_open(int listener)
{
    door.listener = listener;
    TAILQ_INIT(&door.silent);
    TAILQ_INIT(&door.asking);
    return (door.epoll = epoll_create1(0)) >= 0 && watch(listener, NULL) ? door.epoll : -1;
}

static void unlist(struct guest *guest)
{
    TAILQ_REMOVE(guest->state == SILENT ? &door.silent : &door.asking, guest, link);
    service.waiting -= guest->state != SILENT;
}

/* Returns the guest's socket. */
static int dismiss(struct guest *guest)
{
    const int socket = guest->socket;
    epoll_ctl(door.epoll, EPOLL_CTL_DEL, socket, NULL);
    unlist(guest);
    service.guests--;
    free(guest);
    return socket;
}

static void turn_away(int socket)
{
    static struct log_throttle throttle;
    /* Reading what has arrived keeps the close from being a reset, unless more comes. */
    char unread[WAITING_BUFFER_BYTES];
    if (recv(socket, unread, sizeof unread, 0) > 0) {
        request_turn_away(socket, &service.shards[0]);
        log_warning(&throttle, "request shed", "it could wait no longer for --max-connections");
    }
    close(socket);
}

static void hear(struct guest *guest)
{
    static struct log_throttle throttle;
    char text[WAITING_BUFFER_BYTES];
    const ssize_t length = recv(guest->socket, text, sizeof text - 1, MSG_PEEK);
    if (length <= 0) {
        if (length == 0 || errno != EAGAIN)
            close(dismiss(guest));
        return;
    }
    text[length] = '\0';
    const enum guest_state state = request_is_probe(text) ? PROBE : ASKING;
    if (state == guest->state)
        return;
    unlist(guest);
    guest->state = state;
    guest->since_ns = clock_now_ns();
    service.waiting++;
    if (state == PROBE) {
        TAILQ_INSERT_HEAD(&door.asking, guest, link);
    } else {
        TAILQ_INSERT_TAIL(&door.asking, guest, link);
        log_warning(&throttle, "new connections wait", "the connection limit is reached");
    }
}

/* The newest few that are silent may be probes whose bytes are on their way. */
static struct guest *least_missed(void)
{
    const size_t asking = service.waiting;
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that TAILQ_REMOVE updates the head
    return asking == 0 || service.guests - asking > SPARE_CONNECTIONS
               ? TAILQ_FIRST(&door.silent)
               : TAILQ_LAST(&door.asking, guests);
}

static void seat(int socket)
{
    if (service.guests == service.settings->max_waiting)
        turn_away(dismiss(least_missed()));
    socket_keep_narrow(socket);
    struct guest *guest = malloc(sizeof *guest);
    if (!guest || !watch(socket, guest)) {
        free(guest);
        turn_away(socket);
        return;
    }
    *guest = (struct guest){.socket = socket, .state = SILENT, .since_ns = clock_now_ns()};
    TAILQ_INSERT_TAIL(&door.silent, guest, link);
    service.guests++;
    hear(guest);
}

/* The spare places are for probes, and at the end for those whom stalled requests would outlast. */
static bool has_place(bool probe)
{
    const size_t spare = probe || service.phase == PHASE_STOPPING ? SPARE_CONNECTIONS : 0;
    return service_connections() < service.settings->max_connections + spare;
}

static int accept_one(void)
{
    static struct log_throttle throttle;
    const int socket = accept4(door.listener, NULL, NULL, SOCK_NONBLOCK);
    if (socket < 0 && errno != EAGAIN && errno != ECONNABORTED) {
        log_warning(&throttle, "new connections wait", strerror(errno));
        epoll_ctl(door.epoll, EPOLL_CTL_DEL, door.listener, NULL); /* until the next sweep */
    }
    return socket;
}

void door_run(void (*serve)(int socket, bool spare))
{
    for (int i = 0, socket; i < AT_ONCE; i++) {
        struct guest *first = TAILQ_FIRST(&door.asking);
        const bool probe = first && first->state == PROBE;
        struct epoll_event event; /* one at a time, since each may dismiss another's guest */
        if (first && has_place(probe))
            serve(dismiss(first), probe);
        else if (epoll_wait(door.epoll, &event, 1, 0) < 1)
            break;
        else if (event.data.ptr)
            hear(event.data.ptr);
        else if ((socket = accept_one()) >= 0 && !first && has_place(false))
            serve(socket, false);
        else if (socket >= 0)
            seat(socket);
    }
}

static void expire(struct guests *list, int64_t before_ns)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): as in least_missed
    for (struct guest *first; (first = TAILQ_FIRST(list)) && first->since_ns < before_ns;)
        turn_away(dismiss(first));
}

void door_sweep(int64_t now_ns)
{
    const struct settings *settings = service.settings;
    const bool shut = door.listener < 0;
    expire(&door.silent, now_ns - (shut ? LAST_CALL_NS : settings->idle_timeout_ns));
    expire(&door.asking, now_ns - settings->request_timeout_ns);
    if (!shut)
        watch(door.listener, NULL); /* does nothing if it is still watched */
}

void door_shut(void)
{
    /* Those in the backlog believe that they are connected, and closing would reset them. */
    for (int i = 0, socket; i < SOMAXCONN && (socket = accept_one()) >= 0; i++)
        seat(socket);
    close(door.listener);
    door.listener = -1;
}
