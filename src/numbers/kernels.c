#include "kernels.h"

#include <stdbool.h>
#include <string.h>

const struct kernel *kernel_find(const char *name)
{
    static const struct kernel portable = {"portable", row_read_portable};
    const bool best = strcmp(name, "auto") == 0;
#if defined(__x86_64__)
    static const struct kernel avx2 = {"avx2", row_read_avx2};
    if ((best || strcmp(name, avx2.name) == 0) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return &avx2;
#endif
    return best || strcmp(name, portable.name) == 0 ? &portable : NULL;
}
