import { execFile } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import type { Launch } from "../command-peer.ts";
import { findProgram, isWithin, realPath } from "./paths.ts";

/** What a sandbox must know of the bridge's host. */
export interface Machine {
  readonly env: NodeJS.ProcessEnv;
  readonly home: string;
  /** Files and folders that no server may see, whatever its entry says: the data directory, keys and the bridge's file. */
  readonly hidden: readonly string[];
  /** More that no server may see. A server can still be given a folder above these to write to. */
  readonly withheld?: readonly string[];
  /** Where downloaded packages are kept. */
  readonly packagesDir: string;
}

/** A path of the host, as a server sees it. */
export interface Mount {
  readonly path: string;
  /** Where that path led when the entry was checked. */
  readonly source: string;
  readonly writable: boolean;
}

export interface Confinement {
  readonly words: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
  readonly network: boolean;
  readonly mounts: readonly Mount[];
  /** What the server's home starts as. It is empty otherwise. `kept` lets the server change that folder itself. */
  readonly home?: { readonly folder: string; readonly kept: boolean };
}

export const sandboxHome = "/home/sandbox";

const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
// Not all of /etc, which has secrets that the bridge's user may read.
const systemSettings = `alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group nsswitch.conf hosts resolv.conf
  localtime os-release fonts chromium chromium.d mime.types ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates
  pki/tls/certs pki/tls/cert.pem pki/ca-trust crypto-policies`
  .split(/\s+/)
  .map((name) => `/etc/${name}`);
const isolation = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"];
const optOut = 'To run it with all the rights of the bridge\'s user instead, give it "sandbox": false.';

export function isSystemPath(path: string): boolean {
  return [...systemFolders, ...systemSettings].some((folder) => isWithin(path, folder));
}

function systemOptions(): string[] {
  const folders = systemFolders
    .filter(existsSync)
    .flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    );
  const settings = systemSettings.flatMap((path) => ["--ro-bind-try", path, path]);
  return [...isolation, ...folders, ...settings, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"];
}

export function hasSandbox(env: NodeJS.ProcessEnv): Promise<boolean> {
  return Sandbox.open({ env, home: "/", hidden: [], packagesDir: "/" }).then(
    () => true,
    () => false,
  );
}

/** Confines commands with bubblewrap. */
export class Sandbox {
  readonly machine: Machine;
  /** Whether a folder can be given as a copy that costs nothing. It takes bubblewrap 0.11 and Linux 5.11. */
  readonly hasOverlays: boolean;
  readonly #program: string;
  readonly #hidden: readonly string[];
  readonly #withheld: readonly string[];
  readonly #home: string;

  private constructor(machine: Machine, program: string, hasOverlays: boolean) {
    this.machine = machine;
    this.hasOverlays = hasOverlays;
    this.#program = program;
    this.#hidden = machine.hidden.map(realPath);
    this.#withheld = machine.withheld?.map(realPath) ?? [];
    this.#home = realPath(machine.home);
  }

  /** Rejects, with the cause and the way out, unless a sandbox really starts on this machine. */
  static async open(machine: Machine): Promise<Sandbox> {
    const program = process.platform === "linux" ? findProgram("bwrap", machine.env.PATH ?? "") : undefined;
    if (!program) throw new Error(`Its sandbox needs Linux, and bubblewrap's bwrap on the PATH. ${optOut}`);
    const attempt = (...options: string[]): Promise<unknown> =>
      promisify(execFile)(program, [...systemOptions(), ...options, "/bin/sh", "-c", ""], { env: {} });
    const hasOverlays = attempt("--overlay-src", "/usr/bin", "--tmp-overlay", sandboxHome).then(
      () => true,
      () => false,
    );
    await attempt().catch(({ stderr, message }: Error & { stderr?: string }) => {
      throw new Error(`Its sandbox does not start on this machine (${stderr?.trim() || message}). ${optOut}`);
    });
    return new Sandbox(machine, program, await hasOverlays);
  }

  /** Why no server may have this path, if none may. */
  obstacleTo(path: string, writable: boolean): string | undefined {
    const source = realPath(path);
    if (!existsSync(source)) return "does not exist";
    if (/^\/($|(proc|dev|sys)(\/|$))/.test(source)) return "would open the whole machine";
    const hidden = this.#hidden.find((it) => isWithin(source, it) || (writable && isWithin(it, source)));
    // A hidden path could be moved aside with the folder above it, so it is not enough to cover it.
    if (hidden) return isWithin(source, hidden) ? "is Teamgate's own" : `holds ${hidden}, so it can only be read`;
    if (this.#withheld.some((it) => isWithin(source, it))) return `is listed in "hide"`;
    if (writable && this.#isAboveHome(source)) return "holds the home directory, so it can only be read";
    return undefined;
  }

  #isAboveHome(source: string): boolean {
    return source !== this.#home && isWithin(this.#home, source) && existsSync(this.#home);
  }

  /** The command line of bubblewrap has only the operator's words. Variables go by a pipe, so `/proc` shows none. */
  launch({ words, env, cwd, network, mounts, home }: Confinement): Launch {
    const moved = mounts.find(({ source }) => !existsSync(source) || realpathSync(source) !== source);
    if (moved) throw new Error(`could not be started: ${moved.path} has gone, or leads elsewhere than it did`);
    const homeOptions = !home
      ? ["--tmpfs", sandboxHome]
      : home.kept
        ? ["--bind", home.folder, sandboxHome]
        : ["--overlay-src", home.folder, "--tmp-overlay", sandboxHome];
    const system = systemFolders.map((path) => ({ path, source: path }));
    const options = [
      ...systemOptions(),
      ...(network ? ["--share-net"] : []),
      ...homeOptions,
      ...mounts.flatMap(({ path, source, writable }) => [
        writable ? "--bind" : "--ro-bind",
        source,
        path,
        ...(this.#isAboveHome(source) ? ["--tmpfs", join(path, relative(source, this.#home))] : []),
      ]),
      ...mounts.flatMap((mount) => (mount.writable ? this.#pins(mount) : [])),
      ...[...system, ...mounts].flatMap((mount) => this.#covers(mount)),
      "--chdir",
      cwd,
      ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
    ];
    const privateInput = options.map((option) => `${option}\0`).join("");
    return { command: this.#program, args: ["--args", "3", "--", ...words], env: {}, privateInput };
  }

  /** Mounts each folder on the way to a withheld path on itself. A mount point cannot be moved out from under its cover. */
  #pins({ path, source }: Mount): string[] {
    const folders = new Set<string>();
    for (const withheld of this.#withheld.filter((it) => isWithin(it, source) && existsSync(it))) {
      for (let at = dirname(withheld); at.length > source.length; at = dirname(at)) folders.add(at);
    }
    const moved = [...folders].find((it) => realpathSync(it) !== it);
    if (moved) throw new Error(`could not be started: ${moved} leads elsewhere than it did`);
    return [...folders].sort().flatMap((it) => ["--bind", it, join(path, relative(source, it))]);
  }

  /** Covers the hidden paths that lie below a mount. */
  #covers({ path, source }: Omit<Mount, "writable">): string[] {
    const below = [...new Set([...this.#hidden, ...this.#withheld])].filter(
      (it) => isWithin(it, source) && existsSync(it),
    );
    return below
      .filter((it) => !below.some((other) => other !== it && isWithin(it, other)))
      .flatMap((it) => {
        const seen = join(path, relative(source, it));
        return statSync(it).isDirectory() ? ["--tmpfs", seen] : ["--ro-bind", "/dev/null", seen];
      });
  }
}
