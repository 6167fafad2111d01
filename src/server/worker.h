/* The threads that serve connections. The main thread is the first, and also keeps the door. */
#ifndef SERVER_WORKER_H
#define SERVER_WORKER_H

#include "door.h"

/* Starts all but the first. After a failure, the process must exit. */
bool workers_start(int listener);

/* The first waits for work, 250 ms at most, and does it. Returns the time at which it woke. */
int64_t workers_turn(void);

/* Cuts off the requests that are left. */
void workers_stop(void);

#endif
