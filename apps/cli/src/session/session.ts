import { existsSync } from "node:fs";
import { type Clients, createClients, ifMatchHeader, pages, reasonOf } from "@teamgate/api";
import { askToContinue } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import { Output } from "../terminal/output.ts";
import { Progress } from "../terminal/progress.ts";
import { type ControlAccess, controlTransport, findControl, type Host } from "./control-access.ts";
import { defaultDataDir, findRunning, loginFile, sampleDataDir } from "./data-dir.ts";
import { showingWait } from "./waits.ts";

interface Settings {
  readonly dataDir?: string;
  readonly controlUrl?: string;
  readonly controlCaFile?: string;
  readonly tokenFile?: string;
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly yes?: boolean;
  readonly ifMatch?: readonly string[];
}

const settingKeys: readonly string[] = [
  "dataDir",
  "controlUrl",
  "controlCaFile",
  "tokenFile",
  "json",
  "csv",
  "yes",
  "ifMatch",
];

/** One run of one command. It looks for a control plane and a token only when the first RPC needs them. */
export class Session {
  readonly io: Io;
  readonly api: Clients;
  readonly progress: Progress;
  exitCode = 0;
  readonly #settings: Settings;
  readonly #etags: string[] = [];

  /** Whether the session depends on the flag with this key. */
  static reads(key: string): boolean {
    return settingKeys.includes(key);
  }

  constructor(io: Io, settings: Settings) {
    this.io = io;
    this.progress = new Progress(io);
    this.#settings = settings;
    const transport = once(async () =>
      controlTransport(await findControl(io, "member", settings, this.host), settings.controlCaFile),
    );
    this.api = createClients({
      unary: async (method, signal, timeoutMs, given, ...rest) => {
        const [header, etags] = [new Headers(given), [...(settings.ifMatch ?? []), ...this.#etags]];
        if (etags.length > 0) header.set(ifMatchHeader, etags.join(", "));
        // This happens before the progress line shows, since finding the token may prompt for it.
        const opened = await transport();
        return showingWait(this.progress, method, () => opened.unary(method, signal, timeoutMs, header, ...rest));
      },
      stream: async (...call) => (await transport()).stream(...call),
    });
  }

  get out(): Output {
    if (this.#settings.json) return new Output(this.io, "json");
    return new Output(this.io, this.#settings.csv ? "csv" : "table");
  }

  /** The data directory that was named, or else the default one. */
  get dataDir(): string {
    return this.#settings.dataDir ?? defaultDataDir(this.io.env);
  }

  /** Whether `confirm` asks a person who sees what was printed before. */
  get attended(): boolean {
    const { stdin, stdout } = this.io;
    return Boolean(stdin.isTTY && stdout.isTTY) && !this.#settings.json && !this.#settings.yes;
  }

  /**
   * Makes the next write depend on these things being unchanged. Call it before a prompt, which may stay open for long.
   */
  readonly relyOn = async (find: () => Promise<readonly { etag: string }[]>): Promise<void> => {
    if (this.io.stdin.isTTY) this.#etags.push(...(await find()).map(({ etag }) => etag).filter(Boolean));
  };

  readonly confirm = async (consequence: string): Promise<void> => {
    if (!this.#settings.yes) await askToContinue(this.io, consequence);
  };

  /** The data directory that was named, else the sample's while it runs, else the usual one. */
  readonly host = once(async (): Promise<Host> => {
    const { dataDir } = this;
    if (this.#settings.dataDir === undefined) {
      const sample = sampleDataDir(this.io.env);
      const running = await findRunning(sample);
      if (running !== undefined && (this.#settings.controlUrl ?? running.controlUrl) === running.controlUrl) {
        if (existsSync(dataDir)) this.out.note(`Using the sample gateway. For your own, add --data-dir ${dataDir}`);
        return { dataDir: sample, running };
      }
    }
    return { dataDir, running: await findRunning(dataDir) };
  });

  /** The data directory's record, if it describes the control plane that this session talks to. */
  readonly local = async (): Promise<Host["running"]> => {
    const { running } = await this.host();
    return (this.#settings.controlUrl ?? running?.controlUrl) === running?.controlUrl ? running : undefined;
  };

  /** How the control plane is reached, if that is with the token of `teamgate login`. */
  readonly login = once(async (): Promise<(ControlAccess & { caFile?: string }) | undefined> => {
    if (this.#settings.tokenFile !== undefined) return undefined;
    const file = loginFile((await this.host()).dataDir);
    if (!existsSync(file)) return undefined;
    const access = await findControl(this.io, "member", this.#settings, this.host).catch(() => undefined);
    return access?.source === file ? { ...access, caFile: this.#settings.controlCaFile } : undefined;
  });

  readonly whoAmI = once(() => this.api.members.whoAmI({}));

  /** The public base URL of an edge, or empty when none runs. */
  readonly edgeUrl = once(async () => (await this.whoAmI()).edgeUrl);

  readonly unitPaths = namer(
    async (unitId) => (await this.api.orgs.getUnit({ unitId })).unit?.path,
    async () => (await all(this.api.orgs.listUnits, {}, "units")).map((unit) => [unit.id, unit.path]),
  );

  readonly serverNames = namer(
    async (serverId) => (await this.api.servers.getMCPServer({ serverId })).server?.name,
    async () => (await all(this.api.servers.listMCPServers, {}, "servers")).map((server) => [server.id, server.name]),
  );
}

type Paged = { nextPageToken: string };
type ItemOf<List> = List extends readonly (infer Item)[] ? Item : never;

/** The items on every page of a list RPC, or the first `limit` of them. */
export async function all<Request, Page extends Paged, Field extends keyof Page>(
  rpc: (request: Request) => Promise<Page>,
  request: NoInfer<Request>,
  field: Field,
  limit = Number.POSITIVE_INFINITY,
): Promise<ItemOf<Page[Field]>[]> {
  const items: ItemOf<Page[Field]>[] = [];
  for await (const page of pages((pageToken) => rpc({ ...request, pageToken, pageSize: Math.min(limit, 1000) }))) {
    items.push(...(page[field] as ItemOf<Page[Field]>[]));
    if (items.length >= limit) break;
  }
  return items.slice(0, limit);
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

const maxSingleLookUps = 8;

/** Turns ids into names: the first few one by one, and the rest with one listing. What is gone keeps its id. */
function namer(
  get: (id: string) => Promise<string | undefined>,
  list: () => Promise<[string, string][]>,
): (ids: readonly string[]) => Promise<string[]> {
  const few = new Map<string, Promise<string | undefined>>();
  const listed = once(async () => new Map(await list()));
  const unlessGone = (error: unknown): Promise<undefined> | undefined =>
    reasonOf(error) === "not_found" ? undefined : Promise.reject(error);
  const nameOf = async (id: string): Promise<string> => {
    if (id && !few.has(id) && few.size < maxSingleLookUps) few.set(id, get(id).catch(unlessGone));
    return (few.has(id) ? await few.get(id) : (await listed()).get(id)) ?? id;
  };
  return (ids) => Promise.all(ids.map(nameOf));
}
