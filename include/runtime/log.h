/*
 * One JSON object a line on standard error. Any thread may log; nothing here allocates. A reader
 * that stalls costs lines rather than service, and a later line says how many.
 */
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include "runtime/quote.h"

#include <stdatomic.h>
#include <stdint.h>

struct quoted {
    char json[6 * sizeof(struct excerpt) + 8];
};

/* An excerpt of any text, as a JSON string with its quotes. */
struct quoted log_quote(const char *text);

/* `message` is short, fixed text. `members` prints more, with two log_quote strings at most. */
__attribute__((format(printf, 3, 4))) void log_event(const char *level, const char *message,
                                                     const char *members, ...);

/* An event whose one member is `detail`, printed as plain text. */
__attribute__((format(printf, 2, 3))) void log_error(const char *message, const char *detail, ...);

/* One source of warnings, as a zeroed static. */
struct log_throttle {
    _Atomic int64_t quiet_until_ns;
    atomic_uint suppressed;
};

/* For trouble that clients can repeat at will: at most one line in ten seconds from each source. */
void log_warning(struct log_throttle *throttle, const char *message, const char *detail);

#endif
