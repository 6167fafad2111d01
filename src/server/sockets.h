/* TCP sockets. The calls that open one log why they fail, and then return -1. */
#ifndef SERVER_SOCKETS_H
#define SERVER_SOCKETS_H

#include "runtime/settings.h"

/* Does not block. Sets *port to the one in use, which matters when it was 0. */
int socket_listen(const char *host, size_t *port);

/* Reaches a server that listens on `host`. Each later call on it waits two seconds at most. */
int socket_connect(const char *host, size_t port);

/* Keeps the kernel from enlarging the small buffer that a connection is born with. */
void socket_keep_narrow(int socket);

/* Gives it the buffers that it is served with. */
void socket_widen(int socket, const struct settings *settings);

/* Whether the kernel holds bytes that a live peer has yet to acknowledge. */
bool socket_is_delivering(int socket);

/* Makes closing the socket a reset, which frees those bytes. */
void socket_abandon(int socket);

#endif
