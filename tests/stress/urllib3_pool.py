"""Usage: urllib3_pool.py URL CLIENTS PAUSE SECONDS BODY ANSWER. Each client is a thread with a pool
of its own, and pauses for up to PAUSE seconds between requests. Prints the counts as JSON."""
import json
import random
import resource
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import urllib3

url, clients, pause, seconds, body, answer = sys.argv[1:]
_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
all_started = threading.Barrier(int(clients))


def run_client(seed):
    chance = random.Random(seed)
    outcomes = []
    all_started.wait()
    end = time.monotonic() + float(seconds)
    with urllib3.connection_from_url(url, retries=False, timeout=70) as pool:
        while time.monotonic() < end:
            try:
                outcomes.append(pool.urlopen("POST", "/solve", body=body.encode()).data == answer.encode())
            except urllib3.exceptions.HTTPError:
                outcomes.append(False)
            time.sleep(chance.uniform(0, float(pause)))
    return outcomes


with ThreadPoolExecutor(int(clients)) as threads:
    outcomes = [one for some in threads.map(run_client, range(int(clients))) for one in some]
print(json.dumps({"answered": outcomes.count(True), "lost": outcomes.count(False)}))
