#ifndef SERVER_SOCKETS_H
#define SERVER_SOCKETS_H

#include "runtime/settings.h"

/*
 * Listens at the host and port, without blocking; or connects to them, and waits two seconds at
 * most in each later call. Logs why it fails, and then returns -1.
 */
int socket_open(const struct settings *settings, bool listening);

/* The one in use, which matters when the setting is 0. */
unsigned socket_port(int socket);

/* Keeps the kernel from enlarging the small buffer that a connection is born with. */
void socket_keep_narrow(int socket);

/* Gives it the buffers that it is served with. */
void socket_widen(int socket, const struct settings *settings);

/* Whether the kernel holds bytes that a live peer has yet to acknowledge. */
bool socket_is_delivering(int socket);

/* Makes closing the socket a reset, which frees those bytes. */
void socket_abandon(int socket);

#endif
