#include "waiting_room.h"

#include "http/request.h"
#include "occupancy.h"
#include "runtime/clock.h"
#include "runtime/log.h"
#include "runtime/machine.h"
#include "socket_buffers.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <unistd.h>

/* The newest few silent connections may be probes whose bytes are still on their way. */
enum { PROTECTED_SILENT_WAITERS = 8 };

struct waiter {
    TAILQ_ENTRY(waiter) link;
    int socket;
    enum queue queue;
    int64_t joined_ns; /* when it joined its present queue */
};

TAILQ_HEAD(waiter_list, waiter);

static struct request_context context; /* for the replies and the counts of the main thread */
static int epoll;
static struct waiter_list queues[QUEUE_COUNT];
static size_t counts[QUEUE_COUNT];
static struct account account; /* pays for the waiters beyond the prepaid ones */

int waiting_room_open(const struct settings *settings)
{
    context = (struct request_context){settings, metrics_new_shard(), occupancy_status};
    if (!context.shard)
        return -1;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        TAILQ_INIT(&queues[queue]);
    epoll = epoll_create1(0);
    return epoll;
}

size_t waiting_room_count(enum queue queue)
{
    return counts[queue];
}

size_t waiting_room_total(void)
{
    return counts[QUEUE_SILENT] + counts[QUEUE_REQUESTS] + counts[QUEUE_PROBES];
}

/* Sets the account for that many waiters. Fails if the budget cannot pay for them. */
static bool pay_for(size_t waiters)
{
    const size_t prepaid = context.settings->prepaid_waiting;
    const size_t unpaid = waiters > prepaid ? waiters - prepaid : 0;
    return account_set_total(&account, unpaid * WAITING_BYTES);
}

static void publish_count(void)
{
    occupancy_set_waiting(counts[QUEUE_REQUESTS] + counts[QUEUE_PROBES]);
}

static void join_queue(struct waiter *waiter, enum queue queue)
{
    waiter->queue = queue;
    waiter->joined_ns = clock_now_ns();
    TAILQ_INSERT_TAIL(&queues[queue], waiter, link);
    counts[queue]++;
    publish_count();
}

static void leave_queue(struct waiter *waiter)
{
    TAILQ_REMOVE(&queues[waiter->queue], waiter, link);
    counts[waiter->queue]--;
    publish_count();
}

/* Returns the waiter's socket, which is still open. */
static int leave_room(struct waiter *waiter)
{
    const int socket = waiter->socket;
    epoll_ctl(epoll, EPOLL_CTL_DEL, socket, NULL);
    leave_queue(waiter);
    free(waiter);
    pay_for(waiting_room_total());
    return socket;
}

int waiting_room_take(enum queue queue)
{
    return leave_room(TAILQ_FIRST(&queues[queue]));
}

/* Closes the socket, with a 503 if it has sent anything. The reason is for the log. */
static void turn_away(int socket, const char *reason)
{
    static struct log_throttle throttle;
    /* Closing with bytes unread would be a reset, which could make the client miss the 503. */
    char text[WAITING_BYTES];
    const ssize_t length = recv(socket, text, sizeof text - 1, 0);
    if (length > 0) {
        text[length] = '\0';
        request_turn_away(&context, socket, text);
        log_warning(&throttle, "request shed", reason);
    }
    close(socket);
}

static void send_out(struct waiter *waiter, const char *reason)
{
    const int socket = leave_room(waiter);
    turn_away(socket, reason);
}

static enum queue queue_for(int socket)
{
    char text[WAITING_BUFFER_BYTES];
    const ssize_t length = recv(socket, text, sizeof text - 1, MSG_PEEK);
    if (length <= 0)
        return QUEUE_SILENT;
    text[length] = '\0';
    return request_is_probe(text) ? QUEUE_PROBES : QUEUE_REQUESTS;
}

/*
 * A client that has hung up is turned away rather than just closed, as it may have shut only its
 * sending side. A probe that does so is still answered, because it never waits for long.
 */
static void on_event(struct waiter *waiter, bool has_hung_up)
{
    const enum queue queue = queue_for(waiter->socket);
    if (has_hung_up && queue != QUEUE_PROBES) {
        send_out(waiter, "its client hung up while it waited for --max-connections");
    } else if (queue != waiter->queue) {
        leave_queue(waiter);
        join_queue(waiter, queue);
    }
}

void waiting_room_read_events(void)
{
    struct epoll_event events[256];
    const int count = epoll_wait(epoll, events, sizeof events / sizeof *events, 0);
    for (int i = 0; i < count; i++)
        on_event(events[i].data.ptr, events[i].events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR));
}

/* The oldest silent connection goes first, and otherwise the newest request. */
static struct waiter *choose_who_goes(void)
{
    if (counts[QUEUE_SILENT] > PROTECTED_SILENT_WAITERS)
        return TAILQ_FIRST(&queues[QUEUE_SILENT]);
    if (counts[QUEUE_REQUESTS] > 0)
        return TAILQ_LAST(&queues[QUEUE_REQUESTS], waiter_list);
    if (counts[QUEUE_SILENT] > 0)
        return TAILQ_FIRST(&queues[QUEUE_SILENT]);
    return TAILQ_LAST(&queues[QUEUE_PROBES], waiter_list);
}

/* Sends others out until there is a seat, and memory, for one more. A newcomer may be a probe. */
static void make_room_for_one_more(void)
{
    for (;;) {
        const size_t waiters = waiting_room_total() + 1;
        if (waiters <= context.settings->max_waiting) {
            const bool paid = pay_for(waiters);
            if (paid)
                return;
        }
        struct waiter *waiter = choose_who_goes();
        if (waiter->queue == QUEUE_SILENT)
            metrics_add(context.shard, METRIC_CONNECTIONS_DROPPED, 1);
        send_out(waiter, "too many are waiting for --max-connections");
    }
}

/* Edge-triggered, because the bytes stay unread and only new ones should raise an event. */
static bool watch(struct waiter *waiter)
{
    struct epoll_event event = {.events = EPOLLIN | EPOLLRDHUP | EPOLLET, .data.ptr = waiter};
    return epoll_ctl(epoll, EPOLL_CTL_ADD, waiter->socket, &event) == 0;
}

void waiting_room_add(int socket)
{
    make_room_for_one_more();
    socket_buffers_for_waiting(socket);
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter) {
        pay_for(waiting_room_total());
        turn_away(socket, "the system has no memory for it to wait in");
        return;
    }
    waiter->socket = socket;
    join_queue(waiter, queue_for(socket));
    const bool watched = watch(waiter);
    if (!watched)
        send_out(waiter, "the system has no memory for it to wait in");
}

void waiting_room_expire(enum queue queue, int64_t before_ns)
{
    struct waiter *next = TAILQ_FIRST(&queues[queue]);
    while (next && next->joined_ns < before_ns) {
        struct waiter *waiter = next;
        next = TAILQ_NEXT(waiter, link);
        send_out(waiter, "it could wait no longer for --max-connections");
    }
}
