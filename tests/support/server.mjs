// Starts a server on a free loopback port, and reads what the kernel knows about it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";

export const program = process.env.STONEGAME ?? "build/stonegame";

/** The first line on standard error must be JSON with a `port`. */
export async function startCommand(command, ...args) {
  const child = spawn(command, args, { stdio: ["ignore", "ignore", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));
  const log = [];
  const lines = createInterface(child.stderr).on(
    "line",
    (line) => log.length < 1000 && log.push(line),
  );
  await Promise.race([once(lines, "line"), exited]);
  const started = JSON.parse(log[0] ?? "{}");
  if (!started.port) throw new Error(`${command} did not start: ${log}`);

  const proc = `/proc/${child.pid}`;
  return {
    child,
    started,
    log,
    exited,
    port: started.port,
    url: `http://127.0.0.1:${started.port}`,
    /** VmRSS or VmHWM, in MiB. */
    memory: (field) =>
      readFileSync(`${proc}/status`, "utf8").match(`${field}:\\s*(\\d+)`)[1] / 1024,
    descriptors: () => readdirSync(`${proc}/fd`).length,
    /** User and system time of all threads. */
    cpuMicroseconds: () =>
      readdirSync(`${proc}/task`)
        .map((task) => parseInt(readFileSync(`${proc}/task/${task}/schedstat`, "utf8")) / 1000)
        .reduce((a, b) => a + b),
    /** Resolves to the exit code. */
    async stop() {
      child.kill("SIGTERM");
      return (await exited)[0];
    },
  };
}

export const startServer = (...flags) => startCommand(program, "--port", "0", ...flags);

/**
 * Wraps a command so that it sees a cgroup limit of that many MiB, and sizes itself as it would in
 * such a container. Nothing enforces the limit.
 */
export function withMemoryLimit(mebibytes, command) {
  const script =
    'mount -t tmpfs none /sys/fs/cgroup && echo "$0" >/sys/fs/cgroup/memory.max && exec "$@"';
  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  return ["unshare", ...asRoot, "--mount", "sh", "-c", script, `${mebibytes << 20}`, ...command];
}
