/* The limits that a container or a systemd unit puts on this process, in cgroup v1 or v2. */
#include "runtime/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first two numbers on a line. 0 stands for one that is missing, "max" or -1: for no limit. */
struct numbers {
    size_t first;
    size_t second;
};

static size_t parse_number(const char *text, char **end)
{
    const long long number = strtoll(text, end, 10);
    return number > 0 ? (size_t)number : 0;
}

/* Reads the first line that starts with `label`, which may be empty. */
static struct numbers read_numbers(const char *folder, const char *name, const char *label)
{
    struct numbers numbers = {0};
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return numbers;
    char line[128];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *end;
            numbers.first = parse_number(line + strlen(label), &end);
            numbers.second = parse_number(end, &end);
            break;
        }
    }
    fclose(file);
    return numbers;
}

static void lower_memory(struct machine *machine, size_t bytes)
{
    if (bytes > 0 && bytes < machine->memory_bytes)
        machine->memory_bytes = bytes;
}

static void lower_cpus(struct machine *machine, size_t quota, size_t period)
{
    if (quota == 0 || period == 0)
        return;
    const size_t cpus = (quota + period - 1) / period; /* rounded up */
    if (cpus < machine->cpus)
        machine->cpus = cpus;
}

static void lower_to_group(struct machine *machine, const char *folder)
{
    /* Version 2. */
    const struct numbers cpu_max = read_numbers(folder, "cpu.max", "");
    lower_cpus(machine, cpu_max.first, cpu_max.second);
    lower_memory(machine, read_numbers(folder, "memory.max", "").first);

    /* Version 1. Only memory.stat shows the limit of a parent that the container cannot see. */
    lower_cpus(machine, read_numbers(folder, "cpu.cfs_quota_us", "").first,
               read_numbers(folder, "cpu.cfs_period_us", "").first);
    lower_memory(machine, read_numbers(folder, "memory.limit_in_bytes", "").first);
    lower_memory(machine, read_numbers(folder, "memory.stat", "hierarchical_memory_limit ").first);
}

/* Any ancestor may set a limit, and a container finds its own group at the top of the mount. */
static void lower_to_group_and_ancestors(struct machine *machine, char *folder, const char *mount)
{
    while (strlen(folder) > strlen(mount)) {
        lower_to_group(machine, folder);
        char *last_slash = strrchr(folder, '/');
        *last_slash = '\0';
    }
}

void machine_lower_to_cgroup(struct machine *machine, const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "r");
    if (!file)
        return;

    /* Each line is ID:CONTROLLERS:PATH. Version 2 names no controllers. */
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *fields = line;
        strsep(&fields, ":");
        const char *controllers = strsep(&fields, ":");
        const char *path = strsep(&fields, "\n");
        if (!path)
            continue;
        char folder[PATH_MAX];
        const int length = snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path);
        if (length < PATH_MAX)
            lower_to_group_and_ancestors(machine, folder, mount);
    }
    fclose(file);
}
