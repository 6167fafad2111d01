#include "runtime/log.h"

#include "runtime/clock.h"

#include <cJSON.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unistr.h>

const char *log_quote(struct quoted *out, const char *text)
{
    char valid[LOG_TEXT_BYTES + 1];
    const size_t length = strnlen(text, LOG_TEXT_BYTES);
    const char *invalid = (const char *)u8_check((const uint8_t *)text, length);
    *(char *)mempcpy(valid, text, invalid ? (size_t)(invalid - text) : length) = '\0';

    cJSON string = {.type = cJSON_String, .valuestring = valid};
    cJSON_PrintPreallocated(&string, out->json, sizeof out->json, false);
    return out->json;
}

/* One write of at most PIPE_BUF bytes is never mixed with another thread's. */
static _Thread_local char held[PIPE_BUF];
static _Thread_local size_t held_length;
static _Thread_local bool holding;

void log_hold(void)
{
    holding = true;
}

void log_flush(void)
{
    const size_t length = held_length;
    held_length = 0;
    if (length && write(STDERR_FILENO, held, length) < 0)
        return; /* there is nowhere left to say so */
}

/* The date is kept for its second, since gmtime_r takes a lock that all threads share. */
static char *put_time(char *out)
{
    static _Thread_local time_t dated_second = -1;
    static _Thread_local char date[32];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != dated_second) {
        struct tm utc;
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S.", gmtime_r(&now.tv_sec, &utc));
        dated_second = now.tv_sec;
    }
    out = stpcpy(out, date);
    for (int64_t unit = SECOND_NS / 10; unit >= MILLISECOND_NS; unit /= 10)
        *out++ = (char)('0' + now.tv_nsec / unit % 10);
    return stpcpy(out, "Z");
}

void log_line(const char *level, const char *message, const char *members)
{
    char line[PIPE_BUF];
    char *out = put_time(stpcpy(line, "{\"time\":\""));
    out = stpcpy(stpcpy(out, "\",\"level\":\""), level);
    out = stpcpy(stpcpy(out, "\",\"message\":\""), message);
    out = stpcpy(stpcpy(out, "\","), members);
    const size_t length = (size_t)(stpcpy(out, "}\n") - line);

    if (held_length + length > sizeof held)
        log_flush();
    memcpy(held + held_length, line, length);
    held_length += length;
    if (!holding)
        log_flush();
}

void log_event(const char *level, const char *message, const char *members, ...)
{
    char text[LOG_MEMBERS_SIZE];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);
    log_line(level, message, text);
}

void log_error(const char *message, const char *detail, ...)
{
    char text[LOG_TEXT_BYTES + 1];
    va_list arguments;
    va_start(arguments, detail);
    vsnprintf(text, sizeof text, detail, arguments);
    va_end(arguments);
    struct quoted quoted;
    log_event("error", message, "\"detail\":%s", log_quote(&quoted, text));
}

void log_warning(struct log_throttle *throttle, const char *message, const char *detail)
{
    const int64_t now = clock_now_ns();
    int64_t until = atomic_load(&throttle->quiet_until_ns);
    if (now < until ||
        !atomic_compare_exchange_strong(&throttle->quiet_until_ns, &until, now + 10 * SECOND_NS)) {
        atomic_fetch_add(&throttle->suppressed, 1);
        return;
    }
    struct quoted quoted;
    log_event("warn", message, "\"detail\":%s,\"suppressed\":%u", log_quote(&quoted, detail),
              atomic_exchange(&throttle->suppressed, 0));
}
