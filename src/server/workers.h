/* The threads that serve connections and solve games. Only the main thread calls these. */
#ifndef SERVER_WORKERS_H
#define SERVER_WORKERS_H

#include "connection.h"

/* After a failure, errno says why, and the process must exit. */
bool workers_start(const struct settings *settings);

/* Takes a place for the socket, and hands it to the least loaded worker for good. */
void workers_serve(struct admission admission);

/* Cuts off the requests that are left, and waits for the threads to end. */
void workers_stop(void);

#endif
