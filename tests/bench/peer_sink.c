/* Reads the body and answers a constant: the limit for any libmicrohttpd service. */
#include "peer.h"

#include <microhttpd.h>
#include <string.h>

const bool peer_keeps_body = false;

const char *peer_version(void)
{
    return MHD_get_version();
}

bool peer_answer(const struct bytes *body, enum peer_route route, struct bytes *answer)
{
    static const char text[] =
        "{\"winner\":\"Bob\",\"scoreDifference\":-1,\"scores\":{\"alice\":6,\"bob\":7}}\n";
    (void)body, (void)route;
    memcpy(bytes_reserve(answer, sizeof text), text, sizeof text);
    answer->length = sizeof text - 1;
    return true;
}
