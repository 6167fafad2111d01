/*
 * Accepts every connection, and decides when each is served. Past the limit they wait here rather
 * than in the kernel's backlog, where a probe could not be told from the crowd. For one thread
 * only.
 */
#ifndef SERVER_DOOR_H
#define SERVER_DOOR_H

#include "connections.h"

TAILQ_HEAD(guests, guest);

struct door {
    struct service *service;
    int listener; /* -1 once it is closed */
    int epoll;    /* the thread's; the door adds its sockets to it */
    bool knocked; /* the listener may have connections to accept */
    size_t guest_count;
    struct guests silent; /* have sent nothing, so nobody makes room for them */
    struct guests asking; /* probes first, and then in the order that they asked */
};

bool door_open(struct door *door, struct service *service, int listener, int epoll);

/* Takes the `data.ptr` of an event on one of the door's sockets. */
void door_notice(struct door *door, void *source);

bool door_has_work(const struct door *door);

/* Does some. If that gives a socket to serve, the caller must count it in a shard. */
struct arrival door_step(struct door *door);

/* Turns away those past their deadline, and closes the port once the service is stopping. */
void door_sweep(struct door *door, int64_t now_ns);

/* Turns away any that are left. */
void door_close(struct door *door);

#endif
