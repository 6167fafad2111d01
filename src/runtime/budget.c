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

bool budget_hold(struct account *account, size_t bytes)
{
    const size_t before = charge_for(account->held), after = charge_for(bytes);
    if (after != before) { /* small requests leave the shared counter alone */
        size_t all = atomic_load(&used);
        do {
            if (all - before + after > limit) {
                account->never_fits = after > limit;
                return false;
            }
        } while (!atomic_compare_exchange_weak(&used, &all, all - before + after));
    }
    account->held = bytes;
    return true;
}
