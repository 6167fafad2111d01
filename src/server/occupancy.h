/*
 * How full the server is, and whether it is shutting down. This is all that the main thread and the
 * workers need to know of one another.
 *
 * A place is the right of one connection to be served. There are --max-connections of them, and a
 * few spare ones. The main thread takes a place for a connection, and its worker releases it.
 */
#ifndef SERVER_OCCUPANCY_H
#define SERVER_OCCUPANCY_H

#include "http/metrics.h"
#include "runtime/settings.h"

enum phase {
    PHASE_SERVING,
    PHASE_DRAINING, /* no longer ready, but still accepting */
    PHASE_STOPPING, /* the port is closed, and what has already arrived is being finished */
};

/* For the main thread: */

/*
 * Returns an eventfd that becomes readable when a place is released that somebody is waiting for;
 * or -1. Call it before any other thread starts.
 */
int occupancy_start(const struct settings *settings);

void occupancy_set_phase(enum phase phase);

/* Says how many connections have sent a request and are waiting for a place. */
void occupancy_set_waiting(size_t connections);

bool occupancy_has_place(void);
bool occupancy_has_place_or_spare(void);

/* Takes a place with the least loaded worker, and returns that worker's index. */
size_t occupancy_take_place(void);

/* For the workers: */

/* `was_evicted` is whether occupancy_claim_eviction had agreed to closing this connection. */
void occupancy_release_place(size_t worker, bool was_evicted);

/* Asks whether those who wait need one more place. If so, the caller must close one. */
bool occupancy_claim_eviction(void);

/* A giant request is about to keep its worker busy, so new connections had better go to another. */
void occupancy_add_giant(size_t worker);
void occupancy_remove_giant(size_t worker);

/* For any thread: */

enum phase occupancy_phase(void);

/* Whether a connection should close after its answer, rather than keep its place. */
bool occupancy_wants_places_back(void);

struct server_status occupancy_status(void);

#endif
