#include "numbers/read.h"

#include <stdbool.h>
#include <string.h>

static bool wanted(const char *name, const struct row_reader *reader)
{
    return strcmp(name, "auto") == 0 || strcmp(name, reader->name) == 0;
}

const struct row_reader *row_reader_find(const char *name)
{
#if defined(__x86_64__)
    static const struct row_reader avx512 = {"avx512", row_read_avx512};
    static const struct row_reader avx2 = {"avx2", row_read_avx2};
    /* Every CPU that has BMI2 also has BMI, LZCNT and POPCNT. */
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    if (wanted(name, &avx512) && has_avx2 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2"))
        return &avx512;
    if (wanted(name, &avx2) && has_avx2)
        return &avx2;
#endif
    static const struct row_reader portable = {"portable", row_read_portable};
    return wanted(name, &portable) ? &portable : NULL;
}
