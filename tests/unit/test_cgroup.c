#include "runtime/machine.h"
#include "unit.h"

#include <stdio.h>

/* Each folder under tests/unit/cgroups has a `membership` file and the tree that it refers to. */
static const struct {
    const char *folder;
    size_t cpus, memory_bytes;
} machines[] = {
    {"v2-nested", 2, 134217728},        /* the parent limits memory, the group itself 1.5 CPUs */
    {"v1-container", 1, 67108864},      /* it sees its own group as the top one */
    {"v1-hidden-parent", 8, 134217728}, /* only memory.stat shows the limit */
    {"absent", 8, 1 << 30},
};

START_TEST(limits_are_the_lowest_on_the_way_up)
{
    char mount[100], membership[120];
    snprintf(mount, sizeof mount, "tests/unit/cgroups/%s", machines[_i].folder);
    snprintf(membership, sizeof membership, "%s/membership", mount);
    struct machine machine = {.cpus = 8, .memory_bytes = 1 << 30};
    machine_lower_to_cgroup(&machine, membership, mount);
    ck_assert_uint_eq(machine.cpus, machines[_i].cpus);
    ck_assert_uint_eq(machine.memory_bytes, machines[_i].memory_bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, limits_are_the_lowest_on_the_way_up, 0, COUNT(machines));
}
