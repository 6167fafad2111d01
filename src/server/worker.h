/* A thread that serves connections. The first of them also keeps the door, for all. */
#ifndef SERVER_WORKER_H
#define SERVER_WORKER_H

#include "connections.h"
#include "door.h"

#include <pthread.h>

struct worker {
    struct connections connections;
    struct door *door; /* NULL but for the first worker of the array */
    pthread_t thread;
    int epoll;
    int inbox[2]; /* a pipe of arrivals */
};

/* Starts a thread for each of the service's shards. After a failure, the process must exit. */
bool workers_start(struct worker *workers, struct door *door, struct service *service,
                   int listener);

/* Once the service is stopping: waits while they finish what is in flight, or their time is up. */
void workers_join(struct worker *workers);

#endif
