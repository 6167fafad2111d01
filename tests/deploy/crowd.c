/*
 * Usage: crowd PORT SECONDS UPLOADERS READERS. Holds that many connections to a server on loopback.
 * An uploader sends three million stones, reads what comes back, and starts again. A reader asks
 * for a table, never reads it, and keeps sending, so that both of its socket's buffers fill.
 * Readers differ in the table's size and in their own receive buffer, whose size sets that of the
 * segments.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CLIENTS = 4096, SEND_BYTES = 256 * 1024 };

struct text {
    char *bytes;
    size_t length;
};

static struct client {
    const struct text *request;
    bool reads;
    bool has_small_buffer;
    int socket;
    size_t sent;
} clients[MOST_CLIENTS];

static struct sockaddr_in server = {.sin_family = AF_INET};

/* Wide stones make a long answer for little work, which counts under emulation. */
static struct text make_request(size_t stones, const char *stone, const char *connection)
{
    static const char start[] = "{\"includeDp\":true,\"stoneValue\":[", end[] = "0]}";
    struct text text;
    FILE *out = open_memstream(&text.bytes, &text.length);
    fprintf(out,
            "POST /solve HTTP/1.1\r\nHost: test\r\nConnection: %s\r\nContent-Length: %zu\r\n\r\n%s",
            connection, strlen(start) + stones * strlen(stone) + strlen(end), start);
    for (size_t i = 0; i < stones; i++)
        fputs(stone, out);
    fputs(end, out);
    fclose(out);
    return text;
}

static void start(struct client *client)
{
    const int small = 4096, modest = 65536;
    client->sent = 0;
    client->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(client->socket, SOL_SOCKET, SO_SNDBUF, &modest, sizeof modest);
    if (client->has_small_buffer)
        setsockopt(client->socket, SOL_SOCKET, SO_RCVBUF, &small, sizeof small);
    if (connect(client->socket, (struct sockaddr *)&server, sizeof server) < 0 &&
        errno != EINPROGRESS) {
        perror("connect");
        exit(EXIT_FAILURE);
    }
}

static void advance(struct client *client)
{
    const struct text *request = client->request;
    const size_t at = client->sent % request->length;
    if (!client->reads || client->sent < request->length) {
        const size_t left = request->length - at;
        const ssize_t sent = send(client->socket, request->bytes + at,
                                  left < SEND_BYTES ? left : SEND_BYTES, MSG_NOSIGNAL);
        client->sent += sent > 0 ? (size_t)sent : 0;
    }
    static char answer[SEND_BYTES];
    const ssize_t got = client->reads ? recv(client->socket, answer, sizeof answer, 0) : 1;
    if (got == 0 || (got < 0 && errno != EAGAIN)) {
        close(client->socket);
        start(client);
    }
}

int main(int argc, char **argv)
{
    long numbers[5] = {0};
    for (int i = 1; i < argc && i < 5; i++)
        numbers[i] = strtol(argv[i], NULL, 10);
    const long uploaders = numbers[3], count = uploaders + numbers[4];
    if (argc != 5 || count > MOST_CLIENTS)
        return EXIT_FAILURE;
    server.sin_port = htons((uint16_t)numbers[1]);
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

    static struct text upload, tables[3];
    upload = make_request(3000000, "1,", "close");
    tables[0] = make_request(8000, "1e14,", "close");
    tables[1] = make_request(16000, "1e14,", "keep-alive");
    tables[2] = make_request(800, "1e15,", "keep-alive"); /* the largest that stays narrow */
    for (long i = 0; i < count; i++) {
        const bool uploads = (i + 1) * uploaders / count > i * uploaders / count; /* mixed evenly */
        clients[i] = (struct client){uploads ? &upload : &tables[i / 2 % 3], uploads,
                                     !uploads && i / 2 % 5 == 0, -1, 0};
        start(&clients[i]);
    }
    for (const time_t end = time(NULL) + numbers[2]; time(NULL) < end; usleep(1000))
        for (long i = 0; i < count; i++)
            advance(&clients[i]);
    return EXIT_SUCCESS;
}
