/*
 * Accepts every connection, and decides when each is served. Past the limit they wait here rather
 * than in the kernel's backlog, where a probe could not be told from the crowd. Main thread only.
 */
#ifndef SERVER_DOOR_H
#define SERVER_DOOR_H

#include "connections.h"

enum { AT_ONCE = 256 }; /* new sockets in one turn, so that no flood starves the rest */

/* Returns a descriptor that is readable when something has arrived, or -1. */
int door_open(int listener);

/* Takes that in, and gives `serve` each socket that has a place. It must count them in a shard. */
void door_run(void (*serve)(int socket, bool spare));

/* Turns away those who are past their deadline, and listens again if accepting has failed. */
void door_sweep(int64_t now_ns);

/* Closes the port. Those who wait are still let in. */
void door_shut(void);

#endif
