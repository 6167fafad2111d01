#include "runtime/log.h"
#include "runtime/machine.h"
#include "server/server.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_BAD_SETTING = 2 };

static int run(int argc, char **argv)
{
    static struct settings settings;
    if (!settings_read(&settings, argc, argv))
        return EXIT_BAD_SETTING;
    if (settings.healthcheck)
        return server_healthcheck(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    machine_fit(machine_claim(), &settings);
    return server_run(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN); /* a client or a log reader that goes away must not end the service */
    if (!log_start()) {
        perror("stonegame cannot start a thread");
        return EXIT_FAILURE;
    }
    const int status = run(argc, argv);
    log_flush();
    return status;
}
