#include "runtime/cgroup.h"
#include "unit.h"

#include <stdio.h>

/* Each folder under tests/unit/cgroups has a `membership` file and the tree that it refers to. */
static const struct {
    const char *folder;
    struct cgroup_limits limits;
} machines[] = {
    {"v2-nested", {2, 134217728}},   /* the parent limits memory, the group itself 1.5 CPUs */
    {"v1-container", {1, 67108864}}, /* it sees its own group as the top one */
    {"absent", {UINT64_MAX, UINT64_MAX}},
};

START_TEST(limits_are_the_lowest_on_the_way_up)
{
    char mount[100], membership[120];
    snprintf(mount, sizeof mount, "tests/unit/cgroups/%s", machines[_i].folder);
    snprintf(membership, sizeof membership, "%s/membership", mount);
    const struct cgroup_limits limits = cgroup_limits(membership, mount);
    ck_assert_uint_eq(limits.cpus, machines[_i].limits.cpus);
    ck_assert_uint_eq(limits.memory_bytes, machines[_i].limits.memory_bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, limits_are_the_lowest_on_the_way_up, 0, COUNT(machines));
}
