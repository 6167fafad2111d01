/* What a benchmark peer supplies to the libmicrohttpd server in peer_server.c. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>

/* Reused from one request to the next, so that a peer neither allocates nor faults pages in. */
struct bytes {
    char *data;
    size_t length;
    size_t capacity;
};

/* Readable bytes after a body, which simdjson needs. */
enum { PEER_PADDING = 64 };

/* Makes room for `extra` more bytes, and returns where they go. */
char *bytes_reserve(struct bytes *bytes, size_t extra);

enum peer_route { PEER_GAME, PEER_BATCH, PEER_LINES };

extern const bool peer_keeps_body;
const char *peer_version(void);
bool peer_answer(const struct bytes *body, enum peer_route route, struct bytes *answer);

#endif
