/* The two things that the program does. Each returns whether it succeeded, and logs why not. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "runtime/settings.h"

/* Serves until SIGTERM, SIGINT or SIGHUP, then drains. The process must exit afterwards. */
bool server_run(const struct settings *settings);

/* Asks the server that runs with the same settings for /healthz. */
bool server_healthcheck(const struct settings *settings);

#endif
