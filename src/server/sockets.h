/* What the server asks of a TCP socket, apart from its buffers. */
#ifndef SERVER_SOCKETS_H
#define SERVER_SOCKETS_H

#include "runtime/settings.h"

/* These two use the settings' host and port. If they fail, they log why and return -1. */
int socket_listen(const struct settings *settings);  /* the socket does not block */
int socket_connect(const struct settings *settings); /* each call on it waits two seconds at most */

/* The port in use, which matters when the setting is 0. */
unsigned socket_port(int socket);

/* Bytes that we have sent but the peer has not yet acknowledged; 0 after a reset. */
size_t socket_undelivered_bytes(int socket);

/* Totals since the connection began. A sandbox that does not keep them, like gVisor, gives 0. */
struct traffic {
    uint64_t bytes_received;
    uint64_t bytes_acknowledged;
};
struct traffic socket_traffic(int socket);

/* Whether bytes from the peer are waiting to be read. */
bool socket_has_input(int socket);

/* Whether the peer has closed its side, even if bytes from before that are still unread. */
bool socket_peer_has_hung_up(int socket);

/* Makes closing the socket a reset, which frees its undelivered bytes at once. */
void socket_reset_on_close(int socket);

#endif
