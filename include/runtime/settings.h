/* What the operator asked for, by flag or variable. They do not change once the server runs. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 1024 };

/* A host as it was given, and the addresses that it stands for. */
struct host {
    const char *name;
    struct addrinfo *addresses;
};

struct settings {
    struct host host;
    size_t port;
    size_t max_body_bytes;
    int64_t idle_timeout_ns;
    int64_t request_timeout_ns;
    int64_t drain_delay_ns;
    int64_t drain_timeout_ns;
    bool access_log;
    const char *cors_origin;         /* NULL if there is none */
    const struct row_reader *reader; /* chosen by --kernel */
    bool healthcheck;

    /* Those of these that were not given are 0 until machine_fit chooses them. */
    size_t threads;
    size_t max_memory_bytes;
    size_t max_connections;

    /* These have no flag, and machine_fit always chooses them. */
    size_t max_waiting;     /* how many connections may wait to be served */
    size_t prepaid_waiting; /* how many of those have memory set aside outside the budget */
};

/*
 * Reads the flags and variables, whose text it borrows. Logs every bad value, and then fails.
 * For --help and --version, it prints the answer and exits.
 */
bool settings_read(struct settings *settings, int argc, char **argv);

#endif
