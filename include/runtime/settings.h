/* What the operator asked for, by flag or variable. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 1024 };

struct settings {
    const char *host;
    struct addrinfo *addresses; /* of the host */
    const struct kernel *kernel;
    size_t port;
    size_t max_body_bytes;
    int64_t idle_timeout_ns;
    int64_t request_timeout_ns;
    int64_t drain_delay_ns;
    int64_t drain_timeout_ns;
    bool access_log;
    bool healthcheck;

    /* These stay 0, unless given, until machine_fit. */
    size_t threads;
    size_t max_memory_bytes;
    size_t max_connections;
    /* And it alone sets these. */
    size_t max_waiting;          /* connections that wait for one of the above */
    size_t receive_buffer_bytes; /* of each connection's socket, as the kernel counts them */
    size_t send_buffer_bytes;
};

/* Logs every bad value; answers --help and --version, and exits. Borrows argv and the variables. */
bool settings_read(struct settings *settings, int argc, char **argv);

#endif
