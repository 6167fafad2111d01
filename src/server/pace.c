#include "pace.h"

#include "runtime/clock.h"

#define BYTES_PER_SECOND 65536

void pace_start(struct pace *pace, int64_t allowance_ns, int64_t now_ns)
{
    pace->allowance_ns = allowance_ns;
    pace->deadline_ns = now_ns + allowance_ns;
    pace->last_moved_ns = now_ns;
}

void pace_update(struct pace *pace, uint64_t total_bytes, int64_t now_ns)
{
    if (total_bytes <= pace->total_bytes)
        return;
    const double earned_ns =
        (double)(total_bytes - pace->total_bytes) / BYTES_PER_SECOND * SECOND_NS;
    const int64_t longest_extension_ns = now_ns + pace->allowance_ns - pace->deadline_ns;
    if (longest_extension_ns > 0)
        pace->deadline_ns +=
            earned_ns < (double)longest_extension_ns ? (int64_t)earned_ns : longest_extension_ns;
    pace->last_moved_ns = now_ns;
    pace->total_bytes = total_bytes;
}
