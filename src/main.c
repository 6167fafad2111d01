#include "runtime/machine.h"
#include "server/server.h"

#include <signal.h>
#include <stdlib.h>

enum { EXIT_BAD_SETTING = 2 };

int main(int argc, char **argv)
{
    static struct settings settings;
    signal(SIGPIPE, SIG_IGN); /* a log reader that goes away must not end the service */
    if (!settings_read(&settings, argc, argv))
        return EXIT_BAD_SETTING;
    if (settings.healthcheck)
        return server_healthcheck(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
    machine_fit(machine_claim(), &settings);
    return server_run(&settings) ? EXIT_SUCCESS : EXIT_FAILURE;
}
