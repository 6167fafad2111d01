#include "runtime/log.h"

#include "runtime/clock.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define PATIENCE_NS (400 * MILLISECOND_NS) /* outlasts a busy reader, but not a probe */

struct quoted log_quote(const char *text)
{
    struct quoted out;
    json_quote(out.json, excerpt(text, strlen(text), EXCERPT_BYTES).text);
    return out;
}

/*
 * A pipe that polls as writable takes PIPE_BUF bytes at once, whether or not it would block.
 * Waiting uses up patience, which comes back at half that rate, so a slow reader cannot stall the
 * service.
 */
static bool can_write(bool patient)
{
    static int64_t spent_until_ns;
    struct pollfd reader = {.fd = STDERR_FILENO, .events = POLLOUT};
    const bool at_once = poll(&reader, 1, 0) > 0;
    if (at_once || !patient)
        return at_once;
    const int64_t start_ns = clock_now_ns();
    spent_until_ns = MAX(spent_until_ns, start_ns - 2 * PATIENCE_NS);
    const int64_t patience_ns = MAX(start_ns - spent_until_ns, 0) / 2;
    const bool ready =
        TEMP_FAILURE_RETRY(poll(&reader, 1, (int)(patience_ns / MILLISECOND_NS))) > 0;
    spent_until_ns += 3 * (clock_now_ns() - start_ns);
    return ready;
}

static bool write_line(const char *level, const char *message, const char *members, bool patient)
{
    struct timespec now;
    struct tm utc;
    char date[32], line[PIPE_BUF];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(line, sizeof line, "{\"time\":\"%s.%03dZ\",\"level\":\"%s\",\"message\":\"%s\",%s}\n",
             date, (int)(now.tv_nsec / MILLISECOND_NS), level, message, members);

    const char *at = line;
    while (*at && can_write(patient)) {
        const ssize_t written = write(STDERR_FILENO, at, strlen(at));
        if (written < 0 && errno != EAGAIN)
            break;
        at += MAX(written, 0);
    }
    return !*at;
}

void log_event(const char *level, const char *message, const char *members, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static size_t dropped;
    char text[3072], count[32];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    if (dropped) {
        snprintf(count, sizeof count, "\"lines\":%zu", dropped);
        if (write_line("warn", "log lines dropped", count, false))
            dropped = 0;
    }
    if (dropped || !write_line(level, message, text, true))
        dropped++;
    pthread_mutex_unlock(&lock);
}

void log_error(const char *message, const char *detail, ...)
{
    char text[sizeof(struct excerpt)];
    va_list arguments;
    va_start(arguments, detail);
    vsnprintf(text, sizeof text, detail, arguments);
    va_end(arguments);
    log_event("error", message, "\"detail\":%s", log_quote(text).json);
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
    log_event("warn", message, "\"detail\":%s,\"suppressed\":%u", log_quote(detail).json,
              atomic_exchange(&throttle->suppressed, 0));
}
