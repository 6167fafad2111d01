#include "runtime/settings.h"

#include "runtime/budget.h"
#include "runtime/log.h"
#include "setting_types.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

struct setting {
    const char *flag;
    const char *variable;
    struct setting_field field;
    struct range range;       /* for a number */
    const char *default_text; /* NULL leaves the field at 0 */
    const char *expected;     /* what the message about a bad value says that it takes */
    const char *help;
};

#define TERABYTE 0x1p40
#define DAY_SECONDS 86400

static const struct setting table[] = {
    {.flag = "host",
     .variable = "STONEGAME_HOST",
     .field = HOST_FIELD(host),
     .default_text = "127.0.0.1",
     .expected = "an address or host name, with no port or brackets",
     .help = "address to listen on; :: is every interface"},
    {.flag = "port",
     .variable = "PORT", /* Kubernetes sets STONEGAME_PORT to a URL, for a Service of this name */
     .field = COUNT_FIELD(port),
     .range = {0, 65535},
     .default_text = "8080",
     .expected = "a number from 0 to 65535",
     .help = "port to listen on; 0 picks a free one"},
    {.flag = "threads",
     .variable = "STONEGAME_THREADS",
     .field = COUNT_FIELD(threads),
     .range = {1, MAX_THREADS},
     .expected = "a number from 1 to 1024",
     .help = "worker threads (default: the CPUs it may use)"},
    {.flag = "max-body",
     .variable = "STONEGAME_MAX_BODY",
     .field = SIZE_FIELD(max_body_bytes),
     .range = {1, TERABYTE},
     .default_text = "64M",
     .expected = "a size such as 500K or 64M, from 1 to 1024G",
     .help = "largest request body"},
    {.flag = "max-memory",
     .variable = "STONEGAME_MAX_MEMORY",
     .field = SIZE_FIELD(max_memory_bytes),
     .range = {MIB, TERABYTE},
     .expected = "a size such as 512M, from 1M to 1024G",
     .help = "memory for all requests together (default: 512M, or half the memory limit)"},
    {.flag = "max-connections",
     .variable = "STONEGAME_MAX_CONNECTIONS",
     .field = COUNT_FIELD(max_connections),
     .range = {1, 1000000},
     .expected = "a number from 1 to 1000000",
     .help = "connections served at once (default: 4096, or what descriptors and memory allow)"},
    {.flag = "idle-timeout",
     .variable = "STONEGAME_IDLE_TIMEOUT",
     .field = SECONDS_FIELD(idle_timeout_ns),
     .range = {0.001, DAY_SECONDS},
     .default_text = "130",
     .expected = "seconds, from 0.001 to 86400",
     .help = "how long a connection may stay silent"},
    {.flag = "request-timeout",
     .variable = "STONEGAME_REQUEST_TIMEOUT",
     .field = SECONDS_FIELD(request_timeout_ns),
     .range = {0.001, DAY_SECONDS},
     .default_text = "60",
     .expected = "seconds, from 0.001 to 86400",
     .help = "how far a request and its answer may fall behind 64 KiB a second"},
    {.flag = "drain-delay",
     .variable = "STONEGAME_DRAIN_DELAY",
     .field = SECONDS_FIELD(drain_delay_ns),
     .range = {0, DAY_SECONDS},
     .default_text = "0",
     .expected = "seconds, from 0 to 86400",
     .help = "how long to serve on after SIGTERM, with /readyz failing"},
    {.flag = "drain-timeout",
     .variable = "STONEGAME_DRAIN_TIMEOUT",
     .field = SECONDS_FIELD(drain_timeout_ns),
     .range = {0, DAY_SECONDS},
     .default_text = "5",
     .expected = "seconds, from 0 to 86400",
     .help = "how long requests in flight then have to finish"},
    {.flag = "access-log",
     .variable = "STONEGAME_ACCESS_LOG",
     .field = SWITCH_FIELD(access_log),
     .default_text = "off",
     .expected = "on or off",
     .help = "log one line for each request"},
    {.flag = "cors-origin",
     .variable = "STONEGAME_CORS_ORIGIN",
     .field = ORIGIN_FIELD(cors_origin),
     .expected = "* or one origin like https://app.example, in lower case and with no final slash, "
                 "path or default port",
     .help = "let pages on this origin, or on any with *, call the API (default: none)"},
    {.flag = "kernel",
     .variable = "STONEGAME_KERNEL",
     .field = READER_FIELD(reader),
     .default_text = "auto",
     .expected = "auto, portable or, on a CPU that has it, avx2 or avx512",
     .help = "the code that reads stones: auto, avx512, avx2 or portable"},
};

enum { SETTING_COUNT = sizeof table / sizeof *table };

/* What getopt_long returns for the flags that are not settings. A setting gives its index. */
enum { FLAG_HEALTHCHECK = 'c', FLAG_HELP = 'h', FLAG_VERSION = 'v', FLAG_LACKS_VALUE = ':' };

_Noreturn static void print_help(void)
{
    puts("Usage: stonegame [FLAG]...\n"
         "Solves Stone Game III over HTTP: curl localhost:8080/solve -d '[1,2,3,7]'\n"
         "A flag wins over its variable. Sizes take K, M, G, Ki, Mi or Gi (powers of 1024).\n");
    for (const struct setting *setting = table; setting < table + SETTING_COUNT; setting++) {
        printf("  --%s %s, $%s\n      %s", setting->flag, setting->field.placeholder,
               setting->variable, setting->help);
        if (setting->default_text)
            printf(" (default: %s)", setting->default_text);
        putchar('\n');
    }
    puts("  --healthcheck\n      ask the local server for /healthz, and exit 0 or 1\n"
         "  --version\n  --help");
    exit(EXIT_SUCCESS);
}

_Noreturn static void print_version(void)
{
    const bool printed = puts("stonegame " STONEGAME_VERSION) != EOF;
    exit(printed ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Only a switch can lack `optarg`. Its value is then the next argument, or "on" if that is none. */
static const char *take_value(int argc, char **argv)
{
    if (optarg)
        return optarg;
    if (optind == argc || argv[optind][0] == '-')
        return "on";
    optind++;
    return argv[optind - 1];
}

/* Puts each flag's value in `given`, at the setting's index. */
static bool read_flags(int argc, char **argv, const char *given[SETTING_COUNT], bool *healthcheck)
{
    struct option options[SETTING_COUNT + 4] = {
        [SETTING_COUNT] = {"healthcheck", no_argument, NULL, FLAG_HEALTHCHECK},
        {"version", no_argument, NULL, FLAG_VERSION},
        {"help", no_argument, NULL, FLAG_HELP},
    };
    for (int i = 0; i < SETTING_COUNT; i++) {
        const bool is_switch = table[i].field.parse == parse_switch;
        options[i] = (struct option){table[i].flag,
                                     is_switch ? optional_argument : required_argument, NULL, i};
    }

    while (optind < argc) {
        const char *argument = argv[optind];
        const int found = getopt_long(argc, argv, "+:h", options, NULL);
        if (found >= 0 && found < SETTING_COUNT) {
            given[found] = take_value(argc, argv);
        } else if (found == FLAG_HEALTHCHECK) {
            *healthcheck = true;
        } else if (found == FLAG_HELP) {
            print_help();
        } else if (found == FLAG_VERSION) {
            print_version();
        } else {
            log_error("bad setting", "%s %s; see --help", argument,
                      found == FLAG_LACKS_VALUE ? "needs a value" : "is not a flag");
            return false;
        }
    }
    return true;
}

static const char *text_for(const struct setting *setting, const char *given_by_flag)
{
    if (given_by_flag)
        return given_by_flag;
    const char *variable = getenv(setting->variable);
    return variable && *variable ? variable : setting->default_text;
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
        const char *text = text_for(setting, given[i]);
        void *field = (char *)settings + setting->field.offset;
        if (text && !setting->field.parse(text, setting->range, field)) {
            log_error("bad setting", "--%s (%s) takes %s, not '%s'", setting->flag,
                      setting->variable, setting->expected, text);
            valid = false;
        }
    }
    return valid;
}
