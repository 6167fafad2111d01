#include "runtime/settings.h"

#include "numbers/read.h"
#include "runtime/budget.h"
#include "runtime/clock.h"
#include "runtime/log.h"

#include <ctype.h>
#include <getopt.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum type { KERNEL, ADDRESS, COUNT, SIZE, SECONDS, SWITCH };

struct setting {
    const char *flag;
    const char *variable;
    const char *preset; /* NULL where it depends on the machine */
    enum type type;
    size_t offset;
    double least, most;
    const char *expected;
    const char *help;
};

#define FIELD(name) offsetof(struct settings, name)
#define TIMEOUT_RANGE 0.001, 86400, "seconds, from 0.001 to 86400"
#define DELAY_RANGE 0, 86400, "seconds, from 0 to 86400"

static const struct setting table[] = {
    {"host", "STONEGAME_HOST", "127.0.0.1", ADDRESS, FIELD(host), 0, 0,
     "an address or host name, with no port or brackets",
     "address to listen on; :: is every interface"},
    /* Not STONEGAME_PORT, which Kubernetes sets to a URL for a Service of this name. */
    {"port", "PORT", "8080", COUNT, FIELD(port), 0, 65535, "a number from 0 to 65535",
     "port to listen on; 0 picks a free one"},
    {"threads", "STONEGAME_THREADS", NULL, COUNT, FIELD(threads), 1, MAX_THREADS,
     "a number from 1 to 1024", "worker threads (default: the CPUs it may use)"},
    {"max-body", "STONEGAME_MAX_BODY", "64M", SIZE, FIELD(max_body_bytes), 1, 0x1p40,
     "a size such as 500K or 64M, from 1 to 1024G", "largest request body"},
    {"max-memory", "STONEGAME_MAX_MEMORY", NULL, SIZE, FIELD(max_memory_bytes), MIB, 0x1p40,
     "a size such as 512M, from 1M to 1024G",
     "memory for all requests together (default: 512M, or half the memory limit)"},
    {"max-connections", "STONEGAME_MAX_CONNECTIONS", NULL, COUNT, FIELD(max_connections), 1, 1e6,
     "a number from 1 to 1000000",
     "connections served at once (default: 4096, or what descriptors and memory allow)"},
    {"idle-timeout", "STONEGAME_IDLE_TIMEOUT", "75", SECONDS, FIELD(idle_timeout_ns), TIMEOUT_RANGE,
     "how long a connection may stay silent"},
    {"request-timeout", "STONEGAME_REQUEST_TIMEOUT", "60", SECONDS, FIELD(request_timeout_ns),
     TIMEOUT_RANGE, "deadline for one request and its answer"},
    {"drain-delay", "STONEGAME_DRAIN_DELAY", "0", SECONDS, FIELD(drain_delay_ns), DELAY_RANGE,
     "how long to serve on after SIGTERM, with /readyz failing"},
    {"drain-timeout", "STONEGAME_DRAIN_TIMEOUT", "5", SECONDS, FIELD(drain_timeout_ns), DELAY_RANGE,
     "how long requests in flight then have to finish"},
    {"access-log", "STONEGAME_ACCESS_LOG", "off", SWITCH, FIELD(access_log), 0, 0, "on or off",
     "log one line for each request"},
    {"kernel", "STONEGAME_KERNEL", "auto", KERNEL, FIELD(kernel), 0, 0,
     "auto, portable or, on a CPU that has it, avx2 or avx512",
     "number reader: auto, avx512, avx2 or portable"},
};

enum { SETTING_COUNT = sizeof table / sizeof *table };

static bool parse_switch(const char *text, bool *on)
{
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        *on = i % 2;
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

/* A double holds every count and size in range exactly. */
static bool parse_number(const struct setting *setting, const char *text, double *number)
{
    static const char units[] = "KMG";
    char *end;
    *number = strtod(text, &end);
    if (end == text ||
        end != text + strspn(text, setting->type == COUNT ? "0123456789" : "0123456789."))
        return false;
    const char *unit = setting->type == SIZE && *end ? strchr(units, toupper((uint8_t)*end)) : NULL;
    if (unit) {
        *number *= (double)(KIB << 10 * (unit - units));
        end += end[1] == 'i' ? 2 : 1;
    }
    return !*end && *number >= setting->least && *number <= setting->most;
}

static bool store(const struct setting *setting, const char *text, struct settings *settings)
{
    void *field = (char *)settings + setting->offset;
    if (setting->type == SWITCH)
        return parse_switch(text, field);
    if (setting->type == KERNEL)
        return (settings->kernel = kernel_find(text));
    const struct addrinfo tcp = {.ai_socktype = SOCK_STREAM};
    if (setting->type == ADDRESS)
        return getaddrinfo(settings->host = text, NULL, &tcp, &settings->addresses) == 0;
    double number;
    if (!parse_number(setting, text, &number))
        return false;
    if (setting->type == SECONDS)
        *(int64_t *)field = (int64_t)(number * SECOND_NS);
    else
        *(size_t *)field = (size_t)number;
    return true;
}

_Noreturn static void print_help(void)
{
    static const char *const placeholders[] = {
        [KERNEL] = "NAME", [ADDRESS] = "ADDRESS", [COUNT] = "N",
        [SIZE] = "SIZE",   [SECONDS] = "SECONDS", [SWITCH] = "[on|off]"};
    puts("Usage: stonegame [FLAG]...\n"
         "Solves Stone Game III over HTTP: curl localhost:8080/solve -d '[1,2,3,7]'\n"
         "A flag wins over its variable. Sizes take K, M, G, Ki, Mi or Gi (powers of 1024).\n");
    for (const struct setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        printf("  --%s %s, $%s\n      %s", setting->flag, placeholders[setting->type],
               setting->variable, setting->help);
        if (setting->preset)
            printf(" (default: %s)", setting->preset);
        putchar('\n');
    }
    puts("  --healthcheck\n      ask the local server for /healthz, and exit 0 or 1\n"
         "  --version\n  --help");
    exit(EXIT_SUCCESS);
}

/* Puts each flag's value in `given`, at its place in the table. */
static bool read_flags(int argc, char **argv, const char *given[SETTING_COUNT], bool *healthcheck)
{
    struct option options[SETTING_COUNT + 4] = {
        [SETTING_COUNT] = {"healthcheck", no_argument, NULL, 'c'},
        {"version", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},
    };
    for (int i = 0; i < SETTING_COUNT; i++)
        options[i] = (struct option){
            table[i].flag, table[i].type == SWITCH ? optional_argument : required_argument, NULL,
            i};

    while (optind < argc) {
        const char *argument = argv[optind];
        const int found = getopt_long(argc, argv, "+:h", options, NULL);
        if (found == -1 || found == '?' || found == ':') {
            log_error("bad setting", "%s %s; see --help", argument,
                      found == ':' ? "needs a value" : "is not a flag");
            return false;
        }
        if (found == 'h')
            print_help();
        if (found == 'v')
            exit(puts("stonegame " STONEGAME_VERSION) == EOF);
        if (found == 'c')
            *healthcheck = true;
        else if (optarg)
            given[found] = optarg;
        else
            given[found] = optind < argc && argv[optind][0] != '-' ? argv[optind++] : "on";
    }
    return true;
}

bool settings_read(struct settings *settings, int argc, char **argv)
{
    const char *given[SETTING_COUNT] = {0};
    *settings = (struct settings){0};
    if (!read_flags(argc, argv, given, &settings->healthcheck))
        return false;
    bool valid = true;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const struct setting *setting = &table[i];
        const char *variable = getenv(setting->variable);
        const char *fallback = variable && *variable ? variable : setting->preset;
        const char *text = given[i] ? given[i] : fallback;
        if (text && !store(setting, text, settings)) {
            log_error("bad setting", "--%s (%s) takes %s, not '%s'", setting->flag,
                      setting->variable, setting->expected, text);
            valid = false;
        }
    }
    return valid;
}
