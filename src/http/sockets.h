/* TCP sockets by host and port. Both calls log why they fail, and then return -1. */
#ifndef HTTP_SOCKETS_H
#define HTTP_SOCKETS_H

#include <stddef.h>

/* Does not block. Sets *port to the one in use, which matters when it was 0. */
int socket_listen(const char *host, size_t *port);

/* Reaches a server that listens on `host`. Each later call on it waits two seconds at most. */
int socket_connect(const char *host, size_t port);

#endif
