#include "runtime/budget.h"

#include <stdatomic.h>

static size_t limit;
static atomic_size_t used;

static size_t charge_for(size_t held)
{
    return held > BUDGET_FREE_BYTES ? held - BUDGET_FREE_BYTES : 0;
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
    return atomic_load(&used);
}

bool budget_take(struct account *account, size_t bytes)
{
    const size_t charge = charge_for(account->held + bytes);
    const size_t more = charge - charge_for(account->held);
    if (more) { /* small requests leave the shared counter alone */
        size_t all = atomic_load(&used);
        do {
            if (all + more > limit) {
                account->never_fits = charge > limit;
                return false;
            }
        } while (!atomic_compare_exchange_weak(&used, &all, all + more));
    }
    account->held += bytes;
    return true;
}

void budget_give_back(struct account *account, size_t bytes)
{
    const size_t less = charge_for(account->held) - charge_for(account->held - bytes);
    if (less)
        atomic_fetch_sub(&used, less);
    account->held -= bytes;
}
