/* What the operator asked for, by flag or variable. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct settings {
    const char *host;
    const char *kernel;
    size_t port;
    size_t max_body_bytes;
    /* These three stay 0, unless given, until settings_fit_machine. */
    size_t threads;
    size_t max_memory_bytes;
    size_t max_connections;
    int64_t idle_timeout_ns;
    int64_t request_timeout_ns;
    int64_t drain_delay_ns;
    int64_t drain_timeout_ns;
    bool access_log;
};

enum command { COMMAND_SERVE, COMMAND_HEALTHCHECK, COMMAND_VERSION, COMMAND_HELP, COMMAND_INVALID };

/* Logs every bad value. The settings borrow their text from `argv` and the environment. */
enum command settings_read(struct settings *settings, int argc, char **argv);

void settings_print_help(void);

/* Fills in what depends on the CPUs, memory and descriptors at hand, and claims the descriptors. */
void settings_fit_machine(struct settings *settings);

#endif
