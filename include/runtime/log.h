/*
 * The log: one JSON object a line, on standard error. Any thread may log, and none ever waits for
 * the reader, because lines go into a queue that a thread of its own writes out. When the queue is
 * full, lines are dropped, and a later line says how many.
 */
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include "runtime/quote.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts the thread that writes. Call it before anything is logged. On failure, errno says why. */
bool log_start(void);

/* Waits for the queue to be written out, but only for a second. Call it before the program ends. */
void log_flush(void);

struct quoted {
    char json[JSON_QUOTED_SIZE(sizeof(struct excerpt))];
};

/* An excerpt of any text, as a JSON string with its quotes. */
struct quoted log_quote(const char *text);

/*
 * `message` is short, fixed text. `members` is a printf format for the line's other JSON members.
 * A line has room for two log_quote strings.
 */
__attribute__((format(printf, 3, 4))) void log_event(const char *level, const char *message,
                                                     const char *members, ...);

/* Logs an error. `detail` is a printf format for plain text, which is quoted here. */
__attribute__((format(printf, 2, 3))) void log_error(const char *message, const char *detail, ...);

/* Limits how often one warning is logged. Declare it as a static beside the call. */
struct log_throttle {
    _Atomic int64_t quiet_until_ns;
    atomic_uint suppressed;
};

/* For trouble that clients can repeat at will: logs at most one line in ten seconds. */
void log_warning(struct log_throttle *throttle, const char *message, const char *detail);

#endif
