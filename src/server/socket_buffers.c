/*
 * Setting a buffer's size also locks it, which stops Linux from tuning it. But most hosts cap the
 * size that can be set at 416 KiB, which is too little for a long round trip. So we never set more
 * than that on any host, and reach larger sizes by unlocking the buffer.
 */
#include "socket_buffers.h"

#include "runtime/budget.h"
#include "runtime/machine.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>

/* Linux has had this since 5.14. An older one refuses it, and its buffers then stay locked. */
#ifndef SO_BUF_LOCK
#define SO_BUF_LOCK 72
#endif
enum { LOCK_SEND = 1, LOCK_RECEIVE = 2 };

#define MOST_SETTABLE_BYTES (416 * KIB)
#define MOST_RECEIVE_BYTES (16 * MIB)
#define LONG_UPLOAD_BYTES (4 * MIB)

/* With a round trip below this, a buffer of the settable size carries two gigabytes a second. */
#define SHORT_ROUND_TRIP_US 200

/* Linux fills a send buffer in segments of up to this size, and the last one may overflow it. */
#define SEGMENT_BYTES (64 * KIB)

/* On loopback, a buffer with room for only one segment waits 40 ms for its acknowledgement. */
#define LEAST_WIDE_SEND_BYTES (104 * KIB)

static void set_option(int socket, int level, int name, size_t value)
{
    const int as_int = (int)value;
    setsockopt(socket, level, name, &as_int, sizeof as_int);
}

/* `name` is SO_RCVBUF or SO_SNDBUF. Linux doubles the number that it is given. */
static void set_size(int socket, int name, size_t bytes)
{
    set_option(socket, SOL_SOCKET, name, bytes / 2);
}

static size_t receive_size(int socket)
{
    int bytes = 0;
    socklen_t size = sizeof bytes;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, &size);
    return (size_t)bytes;
}

/* The window that Linux offers the peer has a limit of its own, which must follow the buffer. */
static void set_window_limit(int socket, size_t bytes)
{
    set_option(socket, IPPROTO_TCP, TCP_WINDOW_CLAMP, bytes);
}

static void set_locks(const struct socket_buffers *buffers, bool lock_receive)
{
    const size_t send_lock = buffers->send_is_autotuned ? 0 : LOCK_SEND;
    const size_t receive_lock = lock_receive ? LOCK_RECEIVE : 0;
    set_option(buffers->socket, SOL_SOCKET, SO_BUF_LOCK, send_lock | receive_lock);
}

void socket_buffers_for_listener(int listener)
{
    set_size(listener, SO_RCVBUF, WAITING_BUFFER_BYTES);
    /* A locked listener would agree with each peer never to use a window over 64 KiB. */
    set_option(listener, SOL_SOCKET, SO_BUF_LOCK, 0);
}

void socket_buffers_for_waiting(int socket)
{
    set_size(socket, SO_RCVBUF, WAITING_BUFFER_BYTES);
}

struct socket_buffers socket_buffers_for_serving(int socket)
{
    set_size(socket, SO_RCVBUF, NARROW_BUFFER_BYTES);
    set_window_limit(socket, NARROW_BUFFER_BYTES);
    set_size(socket, SO_SNDBUF, NARROW_BUFFER_BYTES);
    return (struct socket_buffers){.socket = socket};
}

static bool has_short_round_trip(int socket)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info.tcpi_min_rtt > 0 && info.tcpi_min_rtt < SHORT_ROUND_TRIP_US;
}

/* One buffer takes at most a third of what there is for it, which leaves some for the next. */
static size_t fair_part(size_t room, size_t present_charge)
{
    return (room + present_charge) / 3;
}

static bool raise_charge(size_t *charge, size_t bytes)
{
    if (!budget_take_for_socket(bytes - *charge))
        return false;
    *charge = bytes;
    return true;
}

/*
 * Told that a reader wants at least so many bytes at a time, Linux enlarges an unlocked buffer
 * until they fit, whatever the cap. It adds an overhead that depends on the packets seen so far.
 */
static void grow_receive_past_cap(const struct socket_buffers *buffers, size_t payload_bytes)
{
    set_locks(buffers, false);
    set_option(buffers->socket, SOL_SOCKET, SO_RCVLOWAT, payload_bytes);
    set_option(buffers->socket, SOL_SOCKET, SO_RCVLOWAT, 1);
    set_locks(buffers, true);
}

/*
 * Makes the receive buffer large, but no larger than `most`. The overhead that Linux adds cannot be
 * known beforehand, so this asks for less and less until the result fits.
 */
static void resize_receive(const struct socket_buffers *buffers, size_t most)
{
    const int socket = buffers->socket;
    size_t payload = most - most / 4;
    while (payload > MOST_SETTABLE_BYTES) {
        set_size(socket, SO_RCVBUF, MOST_SETTABLE_BYTES); /* undoes the last try */
        grow_receive_past_cap(buffers, payload);
        if (receive_size(socket) <= most)
            return;
        payload -= payload / 3;
    }
    set_size(socket, SO_RCVBUF, MIN(most, MOST_SETTABLE_BYTES));
}

/* A receive buffer that is kept may lie idle, so those must leave a third of the share free. */
static size_t room_for_keeping(void)
{
    const size_t left_free = budget_limit() / BUDGET_PARTS_PER_SOCKET_SHARE / 3;
    const size_t room = budget_room_for_sockets();
    return room > left_free ? room - left_free : 0;
}

/* A loan costs the client a new connection, which only a distant or a long upload repays. */
static bool is_worth_a_loan(int socket, size_t upload_bytes)
{
    return upload_bytes >= LONG_UPLOAD_BYTES || !has_short_round_trip(socket);
}

/* A smaller step would not be worth its system calls. */
static bool would_double_receive(const struct socket_buffers *buffers, size_t size)
{
    return size >= 2 * MAX(buffers->receive_charge, NARROW_BUFFER_BYTES);
}

void socket_buffers_widen_receive(struct socket_buffers *buffers, size_t bytes)
{
    const size_t present_charge = buffers->receive_charge;
    /* Up to half of a receive buffer goes to Linux's own records of the packets. */
    size_t size = 2 * MIN(bytes, MOST_RECEIVE_BYTES / 2);
    size = MIN(size, fair_part(budget_room_for_sockets(), present_charge));
    if (!would_double_receive(buffers, size))
        return;
    if (!is_worth_a_loan(buffers->socket, bytes))
        size = MIN(size, fair_part(room_for_keeping(), present_charge));
    if (!would_double_receive(buffers, size))
        return;

    const bool is_loan = size - present_charge > room_for_keeping();
    if (!raise_charge(&buffers->receive_charge, size))
        return;
    buffers->receive_is_loan = is_loan;
    resize_receive(buffers, size);
    set_window_limit(buffers->socket, receive_size(buffers->socket));
}

static size_t autotuned_send_limit = 4 * MIB; /* Linux's default */

static void read_autotuned_send_limit(void)
{
    FILE *file = fopen("/proc/sys/net/ipv4/tcp_wmem", "r");
    if (!file)
        return;
    char third_number[32];
    if (fscanf(file, "%*s %*s %31s", third_number) == 1)
        autotuned_send_limit = strtoul(third_number, NULL, 10);
    fclose(file);
}

/* Lets Linux size the send buffer, if the budget can spare the most that it might choose. */
static void autotune_send(struct socket_buffers *buffers)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_autotuned_send_limit);
    const size_t charge = MAX(autotuned_send_limit, MOST_SETTABLE_BYTES) + SEGMENT_BYTES;
    if (charge > fair_part(budget_room_for_sockets(), buffers->send_charge))
        return;
    if (!raise_charge(&buffers->send_charge, charge))
        return;
    set_size(buffers->socket, SO_SNDBUF, MOST_SETTABLE_BYTES);
    buffers->send_is_autotuned = true;
    set_locks(buffers, true); /* this now unlocks the send buffer */
}

/* Gives the send buffer a fixed size of up to `bytes`, unless it would be no wider for that. */
static void enlarge_send(struct socket_buffers *buffers, size_t bytes)
{
    const size_t charge =
        MIN(bytes + SEGMENT_BYTES, fair_part(budget_room_for_sockets(), buffers->send_charge));
    if (charge <= buffers->send_charge || charge < LEAST_WIDE_SEND_BYTES + SEGMENT_BYTES)
        return;
    if (!raise_charge(&buffers->send_charge, charge))
        return;
    set_size(buffers->socket, SO_SNDBUF, charge - SEGMENT_BYTES);
}

/* The size that is worth giving to a send buffer for `bytes` of replies. */
static size_t helpful_send_size(int socket, size_t bytes)
{
    /* An eighth more is enough for Linux's own records of the packets. */
    const size_t whole = MAX(bytes + bytes / 8, LEAST_WIDE_SEND_BYTES);
    if (!has_short_round_trip(socket))
        return whole;
    /* A near client gains only a little CPU from more, and nothing past the settable size. */
    const bool is_scarce = room_for_keeping() < MOST_SETTABLE_BYTES;
    return is_scarce ? LEAST_WIDE_SEND_BYTES : MIN(whole, MOST_SETTABLE_BYTES);
}

bool socket_buffers_widen_send(struct socket_buffers *buffers, size_t bytes)
{
    const size_t helpful = helpful_send_size(buffers->socket, bytes);
    if (helpful > MOST_SETTABLE_BYTES && !buffers->send_is_autotuned)
        autotune_send(buffers);
    if (!buffers->send_is_autotuned)
        enlarge_send(buffers, MIN(helpful, MOST_SETTABLE_BYTES));
    return buffers->send_charge > 0;
}

void socket_buffers_narrow_send(struct socket_buffers *buffers)
{
    if (buffers->send_charge == 0)
        return;
    set_size(buffers->socket, SO_SNDBUF, NARROW_BUFFER_BYTES);
    buffers->send_is_autotuned = false;
    budget_return_from_socket(buffers->send_charge);
    buffers->send_charge = 0;
}

void socket_buffers_release(const struct socket_buffers *buffers)
{
    budget_return_from_socket(buffers->receive_charge + buffers->send_charge);
}
