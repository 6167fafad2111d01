/*
 * The sizes of a connection's two socket buffers. Left to itself, Linux lets each grow to
 * megabytes, and cgroup v2 charges that to the container. So a connection has narrow buffers, which
 * are part of its fixed cost. While it moves much it gets wide ones, if the memory budget can spare
 * them.
 */
#ifndef SERVER_SOCKET_BUFFERS_H
#define SERVER_SOCKET_BUFFERS_H

#include <stdbool.h>
#include <stddef.h>

struct socket_buffers {
    int socket;
    /* What each buffer is charged to the budget; 0 while it is narrow. */
    size_t receive_charge;
    size_t send_charge;
    /*
     * A wide receive buffer is never narrowed: the peer has been promised its room, and would lose
     * packets and stall for 200 ms. The connection keeps it for good, unless memory was scarce.
     * Then it is only a loan, and the connection must end after its reply to give it back.
     */
    bool receive_is_loan;
    bool send_is_autotuned; /* Linux sizes it, and the charge is the most that Linux would choose */
};

/* Gives a listener the small receive buffer that its new connections inherit. */
void socket_buffers_for_listener(int listener);

/* Keeps Linux from enlarging that small buffer, for a connection that must wait. */
void socket_buffers_for_waiting(int socket);

/* Gives narrow buffers to a connection that is about to be served. */
struct socket_buffers socket_buffers_for_serving(int socket);

/* Widens the receive buffer for an upload of `bytes`, as far as the budget allows. */
void socket_buffers_widen_receive(struct socket_buffers *buffers, size_t bytes);

/* The same for sending. Returns whether the send buffer is wide afterwards. */
bool socket_buffers_widen_send(struct socket_buffers *buffers, size_t bytes);

/* Makes the send buffer narrow again. Call it only when all that was sent has been delivered. */
void socket_buffers_narrow_send(struct socket_buffers *buffers);

/* Gives back to the budget what a socket that is being closed was charged. */
void socket_buffers_release(const struct socket_buffers *buffers);

#endif
