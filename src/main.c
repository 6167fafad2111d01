#include "runtime/log.h"
#include "runtime/machine.h"
#include "server/server.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_BAD_SETTING = 2 };

static int serve(struct settings *settings)
{
    const struct kernel *kernel = kernel_find(settings->kernel);
    if (!kernel) {
        log_error("bad setting",
                  "--kernel (STONEGAME_KERNEL) takes auto, portable or, on a CPU that has it, avx2 "
                  "or avx512; not '%s'",
                  settings->kernel);
        return EXIT_BAD_SETTING;
    }
    machine_fit(machine_claim(), settings);
    return server_run(settings, kernel) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static struct settings settings;
    signal(SIGPIPE, SIG_IGN); /* a log reader that goes away must not end the service */

    switch (settings_read(&settings, argc, argv)) {
    case COMMAND_SERVE:
        return serve(&settings);
    case COMMAND_HEALTHCHECK:
        return server_healthcheck(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    case COMMAND_VERSION:
        puts("stonegame " STONEGAME_VERSION);
        return EXIT_SUCCESS;
    case COMMAND_HELP:
        settings_print_help();
        return EXIT_SUCCESS;
    default:
        return EXIT_BAD_SETTING;
    }
}
