#include "runtime/log.h"

#include "runtime/clock.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    LINE_BYTES = PIPE_BUF,    /* a pipe never mixes a write of this size with another process's */
    BATCH_BYTES = 512 * 1024, /* about 2,000 lines of the access log */
};

/* After each batch the writer rests this long, so that it is not woken for every line. */
static const struct timespec rest_between_batches = {.tv_nsec = MILLISECOND_NS};

struct batch {
    size_t length;
    size_t lines_dropped; /* they came after the text, when it was full */
    char text[BATCH_BYTES];
};

/* The queue is two batches: other threads fill one while the writer empties the other. */
static struct batch batches[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the two that follow */
static struct batch *filling = &batches[0];
static bool writer_has_work;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static pthread_cond_t work_finished = PTHREAD_COND_INITIALIZER;

/* Returns the line's length. */
static size_t format_line(char line[LINE_BYTES], const char *level, const char *message,
                          const char *members)
{
    struct timespec now;
    struct tm utc;
    char date[32];
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &utc);
    snprintf(line, LINE_BYTES, "{\"time\":\"%s.%03dZ\",\"level\":\"%s\",\"message\":\"%s\",%s}\n",
             date, (int)(now.tv_nsec / MILLISECOND_NS), level, message, members);
    return strlen(line);
}

/* Waits for as long as the reader takes. Gives up only if the reader has gone. */
static void write_lines(const char *text, size_t length)
{
    while (length > 0) {
        const char *last_break = memrchr(text, '\n', MIN(length, LINE_BYTES));
        const ssize_t written = write(STDERR_FILENO, text, (size_t)(last_break + 1 - text));
        if (written >= 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void write_batch(struct batch *batch)
{
    write_lines(batch->text, batch->length);
    if (batch->lines_dropped > 0) {
        char members[32];
        char line[LINE_BYTES];
        snprintf(members, sizeof members, "\"lines\":%zu", batch->lines_dropped);
        write_lines(line, format_line(line, "warn", "log lines dropped", members));
    }
    batch->length = 0;
    batch->lines_dropped = 0;
}

/* Waits until a batch has lines, and gives the other threads the empty one in its place. */
static struct batch *take_batch(void)
{
    pthread_mutex_lock(&lock);
    while (filling->length == 0) {
        writer_has_work = false;
        pthread_cond_broadcast(&work_finished);
        pthread_cond_wait(&work_arrived, &lock);
    }
    struct batch *taken = filling;
    filling = taken == &batches[0] ? &batches[1] : &batches[0];
    pthread_mutex_unlock(&lock);
    return taken;
}

_Noreturn static void *run_writer(void *unused)
{
    (void)unused;
    for (;;) {
        write_batch(take_batch());
        nanosleep(&rest_between_batches, NULL);
    }
}

bool log_start(void)
{
    /* The writer inherits a mask that blocks every signal, which leaves them to the main thread. */
    sigset_t all;
    sigset_t before;
    pthread_t writer;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&writer, NULL, run_writer, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return error == 0;
}

void log_flush(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_lock(&lock);
    int error = 0;
    while (writer_has_work && error == 0)
        error = pthread_cond_timedwait(&work_finished, &lock, &deadline);
    pthread_mutex_unlock(&lock);
}

static void enqueue(const char *line, size_t length)
{
    pthread_mutex_lock(&lock);
    if (filling->lines_dropped > 0 || length > BATCH_BYTES - filling->length) {
        filling->lines_dropped++;
    } else {
        memcpy(filling->text + filling->length, line, length);
        filling->length += length;
    }
    writer_has_work = true;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&work_arrived);
}

struct quoted log_quote(const char *text)
{
    struct quoted out;
    json_quote(out.json, excerpt(text, strlen(text), EXCERPT_BYTES).text);
    return out;
}

void log_event(const char *level, const char *message, const char *members, ...)
{
    char members_text[LINE_BYTES - 256]; /* leaves room for the time, level and message */
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(members_text, sizeof members_text, members, arguments);
    va_end(arguments);

    char line[LINE_BYTES];
    enqueue(line, format_line(line, level, message, members_text));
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

/* Of several threads that warn at the same moment, only one gets its turn. */
static bool take_turn(struct log_throttle *throttle)
{
    const int64_t now_ns = clock_now_ns();
    int64_t quiet_until_ns = atomic_load(&throttle->quiet_until_ns);
    if (now_ns < quiet_until_ns)
        return false;
    return atomic_compare_exchange_strong(&throttle->quiet_until_ns, &quiet_until_ns,
                                          now_ns + 10 * SECOND_NS);
}

void log_warning(struct log_throttle *throttle, const char *message, const char *detail)
{
    if (!take_turn(throttle)) {
        throttle->suppressed++;
        return;
    }
    const unsigned suppressed = atomic_exchange(&throttle->suppressed, 0);
    log_event("warn", message, "\"detail\":%s,\"suppressed\":%u", log_quote(detail).json,
              suppressed);
}
