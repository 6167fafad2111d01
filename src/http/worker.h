/* A thread that serves the connections handed to it. These calls are for the main thread. */
#ifndef HTTP_WORKER_H
#define HTTP_WORKER_H

#include "connections.h"

#include <pthread.h>

struct worker {
    struct connections connections;
    pthread_t thread;
    int inbox[2]; /* a pipe of accepted sockets; closing it tells the worker to stop */
    /* Totals of connections. Each has one writer, so none is missed or counted twice. */
    size_t handed_over;  /* the main thread's */
    size_t adopted;      /* the worker's */
    atomic_size_t ended; /* the worker's, read by the main thread */
};

bool worker_start(struct worker *worker, const struct service *service, struct metrics *metrics);

/* The worker now owns the socket. */
void worker_hand_over(struct worker *worker, int socket);

/* Its connections, with those that it has yet to take from the inbox. */
size_t worker_load(const struct worker *worker);

/* It finishes what is in flight, within the drain timeout; worker_join waits for that. */
void worker_stop(struct worker *worker);
void worker_join(struct worker *worker);

#endif
