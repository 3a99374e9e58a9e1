import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { readLines } from "@teamgate/files";
import type { Peer } from "./peer.ts";

const graceMs = 2000;
const maxLineLength = 32_768;

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
  /** What the process can read from descriptor 3, where no other process sees it. */
  readonly privateInput?: string;
}

/** Starts a stdio server. `print` gets each line that it writes besides its messages, and never a part of one. */
export function openCommand(launch: Launch, maxMessageBytes: number, print: (line: string) => void): Peer {
  const { command, args, env, cwd, privateInput } = launch;
  const stdio = Array<"pipe">(privateInput === undefined ? 3 : 4).fill("pipe");
  // The child leads its own process group, so that what a launcher such as npx starts can be ended with it.
  const child = spawn(command, args, { env, cwd, stdio, detached: true }) as ChildProcessWithoutNullStreams;
  const ended = once(child, "close").then(
    ([code, signal]) => (signal ? `was ended by ${signal}` : `exited with code ${code}`),
    (error: NodeJS.ErrnoException) =>
      `could not be started: ${error.code === "ENOENT" ? "there is no such command" : error.code}`,
  );
  let closing: Promise<void> | undefined;

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch {
      // The group has already gone.
    }
  }

  // Stops the server in the order that the specification's lifecycle section gives for stdio.
  async function stop(): Promise<void> {
    const endsInTime = (): Promise<unknown> => Promise.race([ended, delay(graceMs, false, { ref: false })]);
    child.stdin.end();
    if (!(await endsInTime())) {
      signalGroup("SIGTERM");
      await endsInTime();
    }
    signalGroup("SIGKILL");
    for (const pipe of child.stdio) pipe?.destroy();
    await ended;
  }

  function close(): Promise<void> {
    closing ??= stop();
    return closing;
  }

  async function* read(): AsyncGenerator<string> {
    try {
      const tooLong = (): Error => new Error(`sent a message of more than ${maxMessageBytes} bytes`);
      yield* readLines(child.stdout, maxMessageBytes, tooLong);
    } catch (error) {
      if (!closing) throw error;
    }
    await close();
    throw new Error(await ended);
  }

  const printWhole = (line: string): void => print(line.length > maxLineLength ? "[a line too long to show]" : line);
  // A process that the server left behind may hold the pipes open.
  child.once("exit", close);
  child.stdin.on("error", close);
  eachLine(child.stderr, printWhole);
  (child.stdio[3] as Writable | undefined)?.on("error", close).end(privateInput);

  return {
    messages: read(),
    async send(text) {
      const failure = await new Promise((resolve) => child.stdin.write(`${text}\n`, resolve));
      if (failure) throw new Error(await ended);
    },
    skip: printWhole,
    close,
  };
}

/** A secret may come in two chunks, so only whole lines can be redacted. */
function eachLine(stream: Readable, take: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = (lines.pop() ?? "").slice(0, maxLineLength + 1);
    for (const line of lines) take(line);
  });
  stream.once("end", () => rest && take(rest));
}
