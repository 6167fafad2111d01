#include "runtime/budget.h"

struct budget budget;

static size_t charge_for(size_t held)
{
    return held > BUDGET_FREE_BYTES ? held - BUDGET_FREE_BYTES : 0;
}

bool budget_hold(struct account *account, size_t bytes)
{
    const size_t before = charge_for(account->held), after = charge_for(bytes);
    if (after != before) { /* small requests leave the shared counter alone */
        size_t all = atomic_load(&budget.used);
        do {
            if (all - before + after > budget.limit) {
                account->never_fits = after > budget.limit;
                return false;
            }
        } while (!atomic_compare_exchange_weak(&budget.used, &all, all - before + after));
    }
    account->held = bytes;
    return true;
}
