import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import type { ClientRequest } from "node:http";
import { PassThrough, Readable } from "node:stream";
import { run, teamgate } from "../../apps/cli/src/index.ts";

interface Options {
  stdin?: string | Buffer;
  /** Typed on a terminal, once the command has shown a prompt. */
  typed?: string;
  /** With `typed`: stdout goes to a file all the same. */
  redirected?: boolean;
  env?: NodeJS.ProcessEnv;
  /** Sees the output so far. When it returns true, the reader leaves, as `head` does. */
  leave?: (stdout: string) => boolean;
}

/** Splits at spaces, except within single quotes. */
function words(line: string): string[] {
  return [...line.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** Runs command lines inside this process, which is many times quicker than a process for each. */
export function createShell(dataDir: string) {
  const rpcs = new Set<string>();
  const noteRpc = (message: unknown) => rpcs.add((message as { request: ClientRequest }).request.path);

  async function attempt(line: string, options: Options = {}) {
    const [stdout, stderr, terminal] = [new PassThrough(), new PassThrough(), new PassThrough()];
    const stdin =
      options.typed === undefined
        ? Readable.from([Buffer.from(options.stdin ?? "")])
        : Object.assign(terminal, { isTTY: true });
    if (stdin === terminal && !options.redirected) Object.assign(stdout, { isTTY: true, getColorDepth: () => 1 });
    // A pipe never ends a process's own stderr, and the prompt relies on that.
    stderr.end = () => stderr;
    let advice = "";
    stderr
      .on("data", (chunk) => (advice += chunk))
      .once("data", () => setImmediate(() => terminal.write(options.typed ?? "")));
    let printed = "";
    stdout.setEncoding("utf8").on("data", (chunk) => {
      printed += chunk;
      if (options.leave?.(printed)) stdout._write = (_chunk, _encoding, done) => done(new Error("EPIPE"));
    });
    const closed = once(stdout, "close").catch(() => undefined);
    const env = { TEAMGATE_DATA_DIR: dataDir, ...options.env };
    subscribe("http.client.request.start", noteRpc);
    const code = await run(teamgate, words(line), { stdin, stdout, stderr, env });
    unsubscribe("http.client.request.start", noteRpc);
    stdout.end();
    await closed;
    return { code, stdout: printed, stderr: advice };
  }

  async function ok(line: string, options?: Options) {
    const result = await attempt(line, options);
    if (result.code !== 0) throw new Error(`teamgate ${line} exited with ${result.code}:\n${result.stderr}`);
    return result;
  }

  return {
    /** The paths of the RPCs that commands have made. */
    rpcs,
    attempt,
    ok,
    out: async (line: string, options?: Options) => (await ok(line, options)).stdout,
    json: async (line: string, options?: Options) => JSON.parse((await ok(`${line} --json`, options)).stdout),
    /** The error of a command that must end with this status. */
    async fails(line: string, code = 1, options?: Options) {
      const result = await attempt(line, options);
      if (result.code !== code) throw new Error(`teamgate ${line} exited with ${result.code}:\n${result.stderr}`);
      return result.stderr;
    },
    /** Registers a server for a unit, with both approvals and its tools discovered. */
    async grant(name: string, url: string, unit: string, secret?: string) {
      await ok(`server register ${name} ${url} --auth ${secret ? "bearer" : "none"} --unit ${unit}`);
      if (secret) await ok(`credential set ${name} --unit ${unit}`, { stdin: secret });
      await ok(`server approve ${name}`);
      await ok(`binding approve ${name} ${unit}`);
      await ok(`server refresh ${name}`);
    },
  };
}

export type Shell = ReturnType<typeof createShell>;
