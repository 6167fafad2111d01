/*
 * One worker's libmicrohttpd daemon, with its connections. The daemon has no thread and no
 * listening socket of its own: the worker gives it sockets and runs it. Only that worker may use
 * it.
 */
#ifndef SERVER_DAEMON_H
#define SERVER_DAEMON_H

#include "connection.h"

LIST_HEAD(connection_list, connection);

struct daemon {
    struct MHD_Daemon *library;
    size_t worker;
    struct request_context context;
    /* The connection that is being added, until libmicrohttpd confirms it. */
    struct connection *arriving;
    /* The connections that libmicrohttpd has. */
    struct connection_list open;
    /* Those that it has closed, but whose answers are still on the way. */
    struct connection_list lingering;
};

/* The struct must not move afterwards. */
bool daemon_start(struct daemon *daemon, size_t worker, struct request_context context);

/* Cuts off the requests that are left. */
void daemon_stop(struct daemon *daemon);

/* Takes over the socket and its place, even if it cannot serve it. */
void daemon_add(struct daemon *daemon, struct admission admission);

/* It is time for daemon_run when this descriptor is readable, or when daemon_has_work says so. */
int daemon_descriptor(const struct daemon *daemon);
bool daemon_has_work(const struct daemon *daemon);

/* Reads, solves and writes whatever it can without waiting. */
void daemon_run(struct daemon *daemon);

/* See connection_sweep. */
void daemon_sweep_open(struct daemon *daemon, int64_t now_ns);

/* Closes the lingering connections whose answers have arrived, and resets those that are late. */
void daemon_sweep_lingering(struct daemon *daemon, int64_t now_ns);
bool daemon_has_lingering(const struct daemon *daemon);

#endif
