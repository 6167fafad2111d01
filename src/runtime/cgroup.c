/* The limits that a container or a systemd unit puts on this process, in cgroup v1 or v2. */
#include "runtime/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first or second number in a file; 0 for a missing one, "max" and -1, which mean no limit. */
static size_t read_number(const char *folder, const char *name, int position)
{
    char path[PATH_MAX + 32], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    char *at = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; at && i <= position; i++)
        number = strtoll(at, &at, 10);
    return number > 0 ? (size_t)number : 0;
}

/* A quota of CPU is rounded up. */
static void lower(size_t *limit, size_t amount, size_t unit)
{
    if (amount && unit && (amount + unit - 1) / unit < *limit)
        *limit = (amount + unit - 1) / unit;
}

static void lower_to_folder(struct machine *machine, const char *folder)
{
    lower(&machine->memory_bytes, read_number(folder, "memory.max", 0), 1);
    lower(&machine->memory_bytes, read_number(folder, "memory.limit_in_bytes", 0), 1);
    lower(&machine->cpus, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
    lower(&machine->cpus, read_number(folder, "cpu.cfs_quota_us", 0),
          read_number(folder, "cpu.cfs_period_us", 0));
}

void machine_lower_to_cgroup(struct machine *machine, const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "r");
    if (!file)
        return;

    /* Each line is ID:CONTROLLERS:PATH, and v2 names no controllers. */
    char line[PATH_MAX], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (!path ||
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path) >= PATH_MAX)
            continue;
        /* Any ancestor may set the limit, and a container sees its own group as the top one. */
        for (char *end = strchr(folder, '\0'); end > folder + strlen(mount);
             end = strrchr(folder, '/')) {
            *end = '\0';
            lower_to_folder(machine, folder);
        }
    }
    fclose(file);
}
