#include "runtime/budget.h"
#include "runtime/machine.h"
#include "unit.h"

/* The figures that docs/operations.md gives. */
static const struct {
    size_t memory_mib, max_memory_mib, max_connections, max_waiting;
} containers[] = {{128, 64, 420, 1260},
                  {256, 128, 890, 2670},
                  {512, 256, 1830, 5490},
                  {1024, 512, 3710, 11130},
                  {8192, 512, 4096, 60888}};

START_TEST(the_defaults_follow_the_memory_limit)
{
    struct settings settings = {0};
    machine_fit((struct machine){2, containers[_i].memory_mib * MIB, 1 << 20}, &settings);
    ck_assert_uint_eq(settings.max_memory_bytes, containers[_i].max_memory_mib * MIB);
    ck_assert_uint_eq(settings.max_connections, containers[_i].max_connections);
    ck_assert_uint_eq(settings.max_waiting, containers[_i].max_waiting);
}
END_TEST

START_TEST(all_that_callers_can_cause_fits_any_machine)
{
    for (int round = 0; round < 1000; round++) {
        const struct machine machine = {(size_t)random_between(1, 16),
                                        (size_t)random_between(64, 1 << random_between(7, 16)) *
                                            MIB,
                                        (size_t)random_between(128, 100000)};
        struct settings settings = {.max_memory_bytes =
                                        round % 2 ? machine.memory_bytes / 5 * 3 : 0};
        machine_fit(machine, &settings);
        const size_t served = settings.max_connections + SPARE_CONNECTIONS;
        ck_assert_uint_le(settings.max_memory_bytes / 8 * 9 + served * 112 * KIB +
                              settings.prepaid_waiting * 16 * KIB + 4 * MIB,
                          machine.memory_bytes);
        ck_assert_uint_lt(served + settings.max_waiting + 4 * machine.cpus, machine.descriptors);
        ck_assert(settings.max_connections > 0 && settings.max_waiting > 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_defaults_follow_the_memory_limit, 0, COUNT(containers));
    tcase_add_test(tests, all_that_callers_can_cause_fits_any_machine);
}
