#include "occupancy.h"

#include "runtime/machine.h"

#include <stdatomic.h>
#include <sys/eventfd.h>

/* When a worker is chosen, each giant request that it has counts as this many connections. */
enum { GIANT_LOAD = 64 };

static size_t worker_count;
static size_t max_connections;
static int place_released; /* an eventfd */

static _Atomic enum phase current_phase;
static atomic_size_t places_taken;
static atomic_size_t waiting;
static atomic_size_t evictions_under_way;
static atomic_size_t loads[MAX_THREADS]; /* by worker */

int occupancy_start(const struct settings *settings)
{
    worker_count = settings->threads;
    max_connections = settings->max_connections;
    place_released = eventfd(0, EFD_NONBLOCK);
    return place_released;
}

void occupancy_set_phase(enum phase phase)
{
    current_phase = phase;
}

void occupancy_set_waiting(size_t connections)
{
    waiting = connections;
}

bool occupancy_has_place(void)
{
    return places_taken < max_connections;
}

bool occupancy_has_place_or_spare(void)
{
    return places_taken < max_connections + SPARE_CONNECTIONS;
}

size_t occupancy_take_place(void)
{
    size_t least_loaded = 0;
    for (size_t worker = 1; worker < worker_count; worker++)
        if (loads[worker] < loads[least_loaded])
            least_loaded = worker;
    loads[least_loaded]++;
    places_taken++;
    return least_loaded;
}

void occupancy_release_place(size_t worker, bool was_evicted)
{
    loads[worker]--;
    places_taken--;
    if (was_evicted)
        evictions_under_way--;
    if (occupancy_wants_places_back())
        eventfd_write(place_released, 1);
}

/* How many of those who wait would still have no place if all free places were given out. */
static size_t shortage(void)
{
    const size_t wanted = waiting;
    const size_t taken = places_taken;
    const size_t free_places = taken < max_connections ? max_connections - taken : 0;
    return wanted > free_places ? wanted - free_places : 0;
}

bool occupancy_claim_eviction(void)
{
    const size_t claimed_before = atomic_fetch_add(&evictions_under_way, 1);
    if (claimed_before < shortage())
        return true;
    evictions_under_way--;
    return false;
}

void occupancy_add_giant(size_t worker)
{
    loads[worker] += GIANT_LOAD;
}

void occupancy_remove_giant(size_t worker)
{
    loads[worker] -= GIANT_LOAD;
}

enum phase occupancy_phase(void)
{
    return current_phase;
}

bool occupancy_wants_places_back(void)
{
    return current_phase != PHASE_SERVING || waiting > 0;
}

struct server_status occupancy_status(void)
{
    return (struct server_status){.shutting_down = current_phase != PHASE_SERVING,
                                  .open_connections = places_taken,
                                  .waiting_connections = waiting};
}
