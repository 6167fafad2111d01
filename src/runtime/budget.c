#include "runtime/budget.h"

#include <stdatomic.h>

/* Enough for any row that LeetCode allows, with its table and moves. */
#define SMALL_REQUEST_BYTES (2 * MIB)

static size_t limit;
static atomic_size_t used;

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
    return atomic_load(&used);
}

/*
 * A large request leaves a sixteenth of the budget to small ones, and grows only while the others
 * hold at most half. So all but the largest hold at most half together, which lets the largest
 * finish however many newcomers arrive.
 */
static bool may_hold(size_t bytes, size_t others)
{
    if (bytes <= SMALL_REQUEST_BYTES)
        return others + bytes <= limit;
    return others <= limit / 2 && others + bytes <= limit - limit / 16;
}

bool budget_take(struct account *account, size_t bytes)
{
    const size_t wanted = account->held + bytes;
    if (wanted > BUDGET_FREE_BYTES) {
        /* A refusal gives up its charge in the same step, so two rivals never both fail. */
        size_t total = atomic_load(&used), others, charge;
        do {
            others = total - account->charged;
            charge = may_hold(wanted, others) ? wanted : 0;
        } while (!atomic_compare_exchange_weak(&used, &total, others + charge));
        account->charged = charge;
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
    const size_t due = account->held > BUDGET_FREE_BYTES ? account->held : 0;
    if (account->charged > due) {
        atomic_fetch_sub(&used, account->charged - due);
        account->charged = due;
    }
}
