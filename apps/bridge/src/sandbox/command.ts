import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { basename, delimiter, dirname, join } from "node:path";
import { openCommand } from "../command-peer.ts";
import type { Allowance, Command } from "../entry.ts";
import type { BridgeLimits } from "../limits.ts";
import { trialHandshake } from "../message.ts";
import { messagesOf, openAfter, type Peer } from "../peer.ts";
import {
  filesOfArguments,
  filesOfProgram,
  findProgram,
  isScript,
  isWithin,
  pathsNamed,
  realPath,
  withInterpreters,
} from "./paths.ts";
import { type Confinement, isSystemPath, type Mount, type Sandbox, sandboxHome } from "./sandbox.ts";

type Variables = Readonly<Record<string, string>>;
type Print = (line: string) => void;

/** The launchers that download their server, each with the variable that makes it use what it has. */
const launchers = new Map<string, Variables>([
  ["npx", { npm_config_offline: "true" }],
  ["uvx", { UV_OFFLINE: "1" }],
]);
const launcherSettings = { npm_config_yes: "true", npm_config_update_notifier: "false" };
const proxyVariable = /^(https?|no)_proxy$/i;
const authorityVariable = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/;

/**
 * An entry's command in its sandbox. What `npx` or `uvx` needs is downloaded by a first run that has the network and no
 * secret. Each later process gets a copy of that, so none can change the code that runs with another's secrets.
 */
export class SandboxedCommand {
  readonly given: Allowance;

  readonly #sandbox: Sandbox;
  readonly #limits: BridgeLimits;
  readonly #confinement: Confinement;
  readonly #programFiles: readonly string[];
  readonly #offline: Variables | undefined;
  readonly #packages: string;
  #download: Promise<void> | undefined;
  #downloader: Peer | undefined;
  #hasAnswered = false;
  #isClosed = false;

  /** `literals` are the entry's variables that hold no secret. It throws if the entry cannot work. */
  constructor(sandbox: Sandbox, target: Command, allowance: Allowance, literals: Variables, limits: BridgeLimits) {
    const { command, args, cwd } = target;
    const { env, home, packagesDir } = sandbox.machine;
    const searchPath = literals.PATH ?? env.PATH ?? "";
    const program = findProgram(command, searchPath, cwd);
    if (!program) throw new Error(`Its command is not a program${command.includes("/") ? "" : " on the PATH"}.`);
    const programs = withInterpreters(program, searchPath);
    this.#programFiles = programs.flatMap((it) => filesOfProgram(it, home));

    const stated = [
      ...allowance.write.map((path) => ({ path, writable: true })),
      ...[...allowance.read, program, ...pathsNamed(args, cwd).filter(isScript)].map((path) => ({
        path,
        writable: false,
      })),
    ];
    for (const { path, writable } of stated) {
      const obstacle = sandbox.obstacleTo(path, writable);
      if (obstacle) throw new Error(`Its sandbox cannot have ${path}, which ${obstacle}.`);
    }
    const realHome = realPath(home);
    const around = [...this.#programFiles, ...(cwd ? [cwd] : [])].filter((path) => !isWithin(realHome, realPath(path)));
    const implied = [...around, ...filesOfArguments(args, cwd, home)]
      .filter((path) => !sandbox.obstacleTo(path, false) && realPath(path) !== realHome)
      .map((path) => ({ path, writable: false }));
    const mounts = outermost([...stated, ...implied], realHome);

    const PATH = [...new Set([...programs.map(dirname), "/usr/local/bin", "/usr/bin", "/bin"])].join(delimiter);
    this.#offline = launchers.get(basename(command));
    this.#confinement = {
      words: [program, ...args],
      env: { PATH, HOME: sandboxHome, LANG: "C.UTF-8", ...(this.#offline && launcherSettings), ...literals },
      cwd: cwd && mounts.some(({ path }) => isWithin(cwd, path) || isWithin(path, cwd)) ? cwd : sandboxHome,
      network: allowance.network,
      mounts,
    };
    this.#packages = join(packagesDir, hash("sha256", JSON.stringify([program, args, literals])).slice(0, 16));
    this.#sandbox = sandbox;
    this.#limits = limits;
    const pathsOf = (writable: boolean): string[] =>
      mounts.filter((it) => it.writable === writable).map((it) => it.path);
    this.given = { network: allowance.network, read: pathsOf(false), write: pathsOf(true) };
  }

  open(variables: Variables, print: Print): Peer {
    const env = { ...this.#offline, ...this.#confinement.env, ...variables };
    if (!this.#offline) return openAfter(Promise.resolve(), () => this.#run({ env }, print));
    this.#download ??= this.#runDownload(print);
    let copy: string | undefined;
    const ready = this.#download.then(async () => {
      if (this.#sandbox.hasOverlays) return;
      copy = await mkdtemp(`${this.#packages}-`);
      await cp(this.#packages, copy, { recursive: true, verbatimSymlinks: true });
    });
    const download = this.#download;
    const peer = openAfter(ready, () =>
      this.#run({ env, home: { folder: copy ?? this.#packages, kept: !!copy } }, print),
    );
    const close = async (): Promise<void> => {
      await peer.close();
      // A launcher's exit code does not say whether the download or the server failed, so both are tried again.
      if (!this.#hasAnswered && !this.#downloader && this.#download === download) this.#download = undefined;
      void ready.finally(() => copy && rm(copy, { recursive: true, force: true })).catch(() => undefined);
    };
    return { ...peer, messages: this.#noteAnswer(peer.messages), close };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#downloader?.close();
  }

  async *#noteAnswer(messages: AsyncIterable<string>): AsyncGenerator<string> {
    for await (const text of messages) {
      this.#hasAnswered ||= text.includes('"jsonrpc"');
      yield text;
    }
  }

  #run(changes: Partial<Confinement>, print: Print): Peer {
    return openCommand(this.#sandbox.launch({ ...this.#confinement, ...changes }), this.#limits.maxMessageBytes, print);
  }

  /** Runs the command until it answers or exits. It goes on if its caller gives up, since a download can take minutes. */
  async #runDownload(print: Print): Promise<void> {
    const { env, mounts, network } = this.#confinement;
    const ofHost = Object.entries(this.#sandbox.machine.env) as [string, string][];
    const authorities = ofHost.filter(([name, path]) => authorityVariable.test(name) && existsSync(path));
    const route = Object.fromEntries([...ofHost.filter(([name]) => proxyVariable.test(name)), ...authorities]);
    // An entry without the network must not have its files and the network in one process.
    const seen = network
      ? mounts.map(({ path }) => path)
      : this.#programFiles.filter((path) => mounts.some((it) => isWithin(path, it.path)));
    const download: Partial<Confinement> = {
      env: { ...route, ...env },
      network: true,
      mounts: outermost(
        [...seen, ...authorities.map(([, path]) => path)].map((path) => ({ path, writable: false })),
        realPath(this.#sandbox.machine.home),
      ),
      home: { folder: this.#packages, kept: true },
      ...(!network && { cwd: sandboxHome }),
    };
    const folder = mkdir(this.#packages, { recursive: true, mode: 0o700 });
    const peer = openAfter(folder, () => this.#run(download, print));
    this.#downloader = peer;
    const timer = setTimeout(() => void peer.close(), this.#isClosed ? 0 : 5 * this.#limits.startTimeoutMs);
    peer.send(trialHandshake.text).catch(() => undefined);
    // Many servers exit without their secrets. They have been downloaded by then.
    await messagesOf(peer)
      .next()
      .catch(() => undefined);
    clearTimeout(timer);
    await peer.close();
    this.#downloader = undefined;
  }
}

/** Leaves out what the system's files or another path already give. Parents come before what lies in them. */
function outermost(wanted: readonly Omit<Mount, "source">[], home: string): Mount[] {
  const mounts: Mount[] = [];
  const inOrder = wanted.toSorted((a, b) => a.path.length - b.path.length || Number(b.writable) - Number(a.writable));
  for (const { path, writable } of inOrder) {
    const source = realPath(path);
    // A folder above the home does not give what is in the home.
    const givers = mounts.filter((it) => !isWithin(source, home) || isWithin(it.source, home));
    const isGiven = givers.some((it) => isWithin(path, it.path) && (it.writable || !writable));
    if (!isGiven && (writable || !isSystemPath(path))) mounts.push({ path, source, writable });
  }
  return mounts;
}
