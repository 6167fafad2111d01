/*
 * Accepts every connection, and gives it to a worker as soon as there is a place for it. This runs
 * on the main thread, which solves nothing, so no request can hold up a new connection here.
 */
#ifndef SERVER_ACCEPTOR_H
#define SERVER_ACCEPTOR_H

#include "runtime/settings.h"

/*
 * Takes over the listener. `place_released` is the eventfd from occupancy_start, and a readable
 * `interruption` ends a turn early. After a failure, errno says why.
 */
bool acceptor_start(const struct settings *settings, int listener, int place_released,
                    int interruption);

/*
 * Waits for something to do, but not past `until_ns`, and does it. Returns whether the
 * interruption's descriptor is readable.
 */
bool acceptor_take_turn(int64_t until_ns);

/* Closes the port. Connections that have already arrived are still served by later turns. */
void acceptor_close_port(void);

/* How many connections are being served or are waiting. */
size_t acceptor_connections_left(void);

/* Turns away all that still wait. */
void acceptor_stop(void);

#endif
