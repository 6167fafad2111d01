/* One JSON object a line on standard error. Any thread may log; nothing here allocates. */
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    LOG_TEXT_BYTES = 200,
    LOG_MEMBERS_SIZE = 3072, /* holds two quoted texts, and keeps a line within PIPE_BUF */
};

/* A JSON string with its quotes. A byte may take six to escape. */
struct quoted {
    char json[6 * LOG_TEXT_BYTES + 8];
};

/* Quotes any text, up to LOG_TEXT_BYTES or its first byte that is not UTF-8. Returns out->json. */
const char *log_quote(struct quoted *out, const char *text);

/* `message` is short, fixed text. `members` is more JSON members, whose strings log_quote makes. */
void log_line(const char *level, const char *message, const char *members);

/* The same, printing the members first. */
__attribute__((format(printf, 3, 4))) void log_event(const char *level, const char *message,
                                                     const char *members, ...);

/* An event whose one member is `detail`, printed as plain text. */
__attribute__((format(printf, 2, 3))) void log_error(const char *message, const char *detail, ...);

/* From now on, this thread gathers its lines until log_flush, to write many at once. */
void log_hold(void);
void log_flush(void);

/* One source of warnings, as a zeroed static. */
struct log_throttle {
    _Atomic int64_t quiet_until_ns;
    atomic_uint suppressed;
};

/* For trouble that clients can repeat at will: at most one line in ten seconds from each source. */
void log_warning(struct log_throttle *throttle, const char *message, const char *detail);

#endif
