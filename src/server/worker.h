/* The threads that serve connections. The main thread is the first, and also keeps the door. */
#ifndef SERVER_WORKER_H
#define SERVER_WORKER_H

#include "door.h"

/* Starts all but the first. They run until the process exits, as it must after a failure. */
bool workers_start(int listener);

/* The first waits for work, a quarter of a second at most, and does it. Returns when it woke. */
int64_t workers_turn(void);

#endif
