#ifndef RUNTIME_CLOCK_H
#define RUNTIME_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)

/* Never steps back, so it suits deadlines and durations. */
static inline int64_t clock_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

/* A timeout for poll that ends no sooner than `end_ns`, which must be less than days away. */
static inline int clock_ms_until(int64_t end_ns)
{
    const int64_t now_ns = clock_now_ns();
    if (end_ns <= now_ns)
        return 0;
    return (int)((end_ns - now_ns + MILLISECOND_NS - 1) / MILLISECOND_NS);
}

#endif
