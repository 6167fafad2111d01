#include "runtime/budget.h"

#include <stdatomic.h>
#include <sys/param.h>

static size_t limit;
static atomic_size_t held_by_requests;
static atomic_size_t held_by_sockets;

static size_t left_of(size_t whole, size_t taken)
{
    return whole > taken ? whole - taken : 0;
}

/* Adds to a shared total, unless that would take it past `most`. */
static bool add_up_to(atomic_size_t *total, size_t amount, size_t most)
{
    size_t before = atomic_load(total);
    while (before + amount <= most) {
        /* This fails, and reloads `before`, if another thread has changed the total meanwhile. */
        if (atomic_compare_exchange_weak(total, &before, before + amount))
            return true;
    }
    return false;
}

void budget_set_limit(size_t bytes)
{
    limit = bytes;
}

size_t budget_limit(void)
{
    return limit;
}

size_t budget_used(void)
{
    return held_by_requests + held_by_sockets;
}

/* How full the budget may become through a request that holds `bytes`. */
static size_t limit_for(size_t bytes)
{
    if (bytes <= ORDINARY_REQUEST_BYTES)
        return limit;
    const size_t kept_for_ordinary_requests = MAX(limit / 16, ORDINARY_REQUEST_BYTES);
    return left_of(limit, kept_for_ordinary_requests);
}

size_t budget_request_limit(void)
{
    const size_t as_an_ordinary_one = MIN(limit, ORDINARY_REQUEST_BYTES);
    return MAX(as_an_ordinary_one, limit_for(limit));
}

static size_t charge_for(size_t held)
{
    return held > SMALL_REQUEST_BYTES ? held : 0;
}

bool budget_hold(struct account *account, size_t bytes)
{
    const size_t old_charge = charge_for(account->held);
    const size_t new_charge = charge_for(bytes);
    if (new_charge > old_charge) {
        if (!add_up_to(&held_by_requests, new_charge - old_charge, limit_for(bytes))) {
            account->never_fits = bytes > budget_request_limit();
            return false;
        }
    } else if (new_charge < old_charge) {
        held_by_requests -= old_charge - new_charge;
    }
    account->held = bytes;
    return true;
}

/*
 * Requests may fill the budget after sockets have taken their part, and Linux cannot be made to
 * give that part back at once. So the part is small, and machine.c also allows for it beside the
 * budget.
 */
static size_t limit_for_sockets(void)
{
    return MIN(limit / BUDGET_PARTS_PER_SOCKET_SHARE, left_of(limit, held_by_requests));
}

size_t budget_room_for_sockets(void)
{
    return left_of(limit_for_sockets(), held_by_sockets);
}

bool budget_take_for_socket(size_t bytes)
{
    return add_up_to(&held_by_sockets, bytes, limit_for_sockets());
}

void budget_return_from_socket(size_t bytes)
{
    held_by_sockets -= bytes;
}
