#include "runtime/budget.h"

#include <stdatomic.h>

/* Enough for any row that LeetCode allows, with its table and moves. */
#define SMALL_REQUEST_BYTES (2 * MIB)

static size_t limit;

/* The sum of all charges: KiB in the low half, and those of large requests again in the high. */
static _Atomic uint64_t charges;

static uint64_t charge_for(size_t bytes)
{
    const uint64_t kib = bytes > BUDGET_FREE_BYTES ? (bytes + KIB - 1) / KIB : 0;
    return bytes > SMALL_REQUEST_BYTES ? kib << 32 | kib : kib;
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
    return (uint32_t)atomic_load(&charges) * KIB;
}

/*
 * A large request leaves a sixteenth of the budget to small ones, and grows only while the other
 * large ones hold at most half. So all but the largest hold at most half together, and however
 * many rivals arrive, the largest has the rest.
 */
static bool may_hold(size_t bytes, uint64_t other_charges)
{
    const size_t total = (uint32_t)other_charges * KIB + bytes,
                 rivals = (other_charges >> 32) * KIB;
    if (bytes <= SMALL_REQUEST_BYTES)
        return total <= limit;
    return rivals <= limit / 2 && total <= limit - limit / 16;
}

bool budget_take(struct account *account, size_t bytes)
{
    const size_t wanted = account->held + bytes;
    if (wanted > BUDGET_FREE_BYTES) {
        /* A refusal gives up its charge in the same step, so two rivals never both fail. */
        uint64_t all = atomic_load(&charges), others, charge;
        do {
            others = all - account->charge;
            charge = may_hold(wanted, others) ? charge_for(wanted) : 0;
        } while (!atomic_compare_exchange_weak(&charges, &all, others + charge));
        account->charge = charge;
        if (!charge) {
            account->never_fits = !may_hold(wanted, 0);
            return false;
        }
    }
    account->held = wanted;
    return true;
}

void budget_give_back(struct account *account, size_t bytes)
{
    account->held -= bytes;
    const uint64_t due = charge_for(account->held);
    if (account->charge > due) {
        atomic_fetch_sub(&charges, account->charge - due);
        account->charge = due;
    }
}
