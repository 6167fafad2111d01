"""Usage: sweep_heads.py PORT. Sends requests with one part grown to each size near the edges of
libmicrohttpd's buffer. Each must get its right answer or a refusal, or else be closed."""
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

PORT = int(sys.argv[1])
BOB = b'"winner":"Bob"'
HEALTHY = b'"status":"ok"'
POST = b"POST /solve HTTP/1.1\r\nHost: test\r\nConnection: close\r\n"
BODY = b"Content-Length: 9\r\n\r\n[1,2,3,7]"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"

# The text before the part that grows, what that part repeats, the text after, and the right answer.
SHAPES = {
    "method": (b"", b"A", b" /healthz HTTP/1.0\r\n\r\n", None),
    "path": (b"GET /", b"a", b" HTTP/1.0\r\n\r\n", None),
    "path with spaces": (b"GET /", b"a ", b" HTTP/1.0\r\n\r\n", None),
    "query with no value": (b"GET /healthz?", b"a", b" HTTP/1.0\r\n\r\n", HEALTHY),
    "query with a value": (b"GET /healthz?a=", b"b", b" HTTP/1.0\r\n\r\n", HEALTHY),
    "many arguments": (b"GET /healthz?", b"a=1&", b" HTTP/1.0\r\n\r\n", HEALTHY),
    "query and body": (b"POST /solve?", b"a", b" HTTP/1.0\r\n" + BODY, BOB),
    "header name": (POST, b"a", b": 1\r\n" + BODY, BOB),
    "header value": (POST + b"X: ", b"a", b"\r\n" + BODY, BOB),
    "empty last header": (b"GET /healthz HTTP/1.0\r\nX: ", b"a", b"\r\nY:\r\n\r\n", HEALTHY),
    "many headers": (POST, b"X: " + b"a" * 59 + b"\r\n", BODY, BOB),
    "one cookie": (POST + b"Cookie: a=", b"b", b"\r\n" + BODY, BOB),
    "many cookies": (POST + b"Cookie: ", b"a=b; ", b"c\r\n" + BODY, BOB),
    "chunk size": (CHUNKED, b"0", b"9\r\n[1,2,3,7]\r\n0\r\n\r\n", BOB),
    "chunk extension": (CHUNKED + b"9;", b"a", b"\r\n[1,2,3,7]\r\n0\r\n\r\n", BOB),
    "later extension": (CHUNKED + b"3\r\n[1,\r\n6;", b"a", b"\r\n2,3,7]\r\n0\r\n\r\n", BOB),
    "trailer": (CHUNKED + b"9\r\n[1,2,3,7]\r\n0\r\nX: ", b"a", b"\r\n\r\n", BOB),
    "many trailers": (CHUNKED + b"9\r\n[1,2,3,7]\r\n0\r\n", b"X: " + b"a" * 59 + b"\r\n", b"\r\n", BOB),
}

# The read buffer starts at half of the 32 KiB pool, and may grow to all of it.
SIZES = [*range(64, 34000, 997), *range(14800, 16500, 29), *range(31200, 32900, 29)]


def exchange(request):
    reply = b""
    with socket.create_connection(("127.0.0.1", PORT), timeout=10) as client:
        try:
            client.sendall(request)
            while piece := client.recv(65536):
                reply += piece
        except ConnectionError:
            pass
    return reply


def check(name, size):
    before, unit, after, answer = SHAPES[name]
    try:
        reply = exchange(before + unit * (size // len(unit)) + after)
    except OSError as error:
        sys.exit(f"{name} of {size} bytes: {error!r}")
    status = reply[9:12]
    assert status != b"200" or (answer and answer in reply), (name, size, reply[:300])
    if answer == HEALTHY and size < 31000:
        assert status == b"200", (name, size, reply[:300])


# Several at a time, since libmicrohttpd leaves a few of the largest to the server's timeouts.
with ThreadPoolExecutor(24) as pool:
    for job in [pool.submit(check, name, size) for name in SHAPES for size in SIZES]:
        job.result()
