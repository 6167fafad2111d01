/*
 * Connections that have been accepted while every place was taken. They wait here rather than in
 * the listener's backlog, where a probe could not be told from the crowd. A connection that waits
 * has only its socket, with a small buffer, and its bytes stay unread. Main thread only.
 */
#ifndef SERVER_WAITING_ROOM_H
#define SERVER_WAITING_ROOM_H

#include "runtime/settings.h"

/* What a connection that waits has sent so far. There is a queue for each, oldest first. */
enum queue {
    QUEUE_SILENT,   /* nothing, so it needs no place yet */
    QUEUE_REQUESTS, /* the start of a request */
    QUEUE_PROBES,   /* the whole head of a health check or a metrics scrape */
    QUEUE_COUNT,
};

/* Returns a descriptor that is readable when it is time for waiting_room_read_events; or -1. */
int waiting_room_open(const struct settings *settings);

/* Takes over the socket. If the room is full, another connection is turned away for it. */
void waiting_room_add(int socket);

/* Moves connections that have sent something to their queue, and drops those that have hung up. */
void waiting_room_read_events(void);

size_t waiting_room_count(enum queue queue);
size_t waiting_room_total(void);

/* Gives the caller the socket that has waited longest in a queue, which must not be empty. */
int waiting_room_take(enum queue queue);

/* Turns away those that joined a queue before the given time. */
void waiting_room_expire(enum queue queue, int64_t before_ns);

#endif
