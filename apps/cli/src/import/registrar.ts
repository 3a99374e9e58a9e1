// Registers the servers that are missing, with the rules that they need, and changes none that exists.
import { ApprovalStatus, AuthMode, GrantType, type MCPServer, SecretPlace, type Unit } from "@teamgate/api";
import type { NamedSecretFields, PlainHeaderFields } from "@teamgate/wording";
import { label } from "../parts/cells.ts";
import { all, type Session } from "../session/session.ts";
import { messageOf } from "../terminal/errors.ts";
import { askToContinue } from "../terminal/input.ts";
import { present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";
import type { Remote } from "./remote.ts";
import { type Rule, requireRuleWriter, ruleCommand, rulesOf, writeRules } from "./rules.ts";
import { isCustomaryHeader, isCustomaryUrl, looksRandom, shownHost } from "./secrets.ts";

export interface Choices {
  readonly unit: Unit | undefined;
  readonly storeTokens: boolean;
  readonly anyPath: boolean;
  readonly approve: boolean;
  readonly dryRun: boolean;
}

export interface Registration {
  readonly result: "registered" | "exists";
  readonly server: string;
  readonly notes: string[];
}

type Known = Pick<MCPServer, "id" | "name" | "url" | "authMode" | "bearerHeader" | "approval"> &
  Pick<Remote, "plainHeaders" | "namedSecrets">;

const maxNameLength = 24;

/** Turns a client's name for a server into the nearest valid server name. */
export function serverName(name: string, taken: (name: string) => boolean): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    // VS Code names the servers of its gallery like io.github.owner/server.
    .replace(/^.*\/(?=.)/s, "")
    .match(/[a-z\d]+/g);
  const stem = (words?.join("-") ?? "server").replace(/^\d/, "mcp-$&");
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? "" : `-${number}`;
    const candidate = stem.slice(0, maxNameLength - suffix.length).replace(/-$/, "") + suffix;
    if (!taken(candidate)) return candidate;
  }
}

/** Equal for entries and servers that are the same server. Plain headers count, as one may choose a tenant. */
export function addressKey(url: string, plainHeaders: readonly PlainHeaderFields[]): string {
  return JSON.stringify([url, ...plainHeaders.map(({ name, value }) => `${name.toLowerCase()} ${value}`).sort()]);
}

function isBridged({ url }: Remote): boolean {
  return url.protocol === "bridge:";
}

function placeKey({ name, place, key }: NamedSecretFields): string {
  if (place === SecretPlace.VARIABLE) return `${place} ${name}`;
  return `${place} ${place === SecretPlace.QUERY ? key : key.toLowerCase()}`;
}

export class Registrar {
  readonly #session: Session;
  readonly #choices: Choices;
  readonly #servers: Known[];

  constructor(session: Session, choices: Choices, servers: readonly Known[]) {
    this.#session = session;
    this.#choices = choices;
    this.#servers = [...servers];
  }

  /**
   * Registers one server. Existing servers are matched by URL and plain headers, so a token only ever goes to the
   * address that its entry names.
   */
  async add(name: string, remote: Remote, onRegistered?: () => Promise<string[]>): Promise<Registration> {
    const address = addressKey(remote.url.href, remote.plainHeaders);
    const atUrl = this.#servers.filter(({ url, plainHeaders }) => addressKey(url, plainHeaders) === address);
    const fits = ({ authMode, bearerHeader, namedSecrets }: Known): boolean =>
      namedSecrets.map(placeKey).sort().join() === remote.namedSecrets.map(placeKey).sort().join() &&
      authMode === remote.authMode &&
      bearerHeader.toLowerCase() === remote.bearerHeader.toLowerCase();
    const existing = atUrl.find(fits) ?? atUrl[0];
    const mayHoldSecret = !isBridged(remote) && (!isCustomaryUrl(remote.url, name) || looksRandom(remote.url.hostname));
    if (!existing && !this.#choices.anyPath && mayHoldSecret) {
      throw new Error(
        "A word in its url's host, path or query could be a password, and every member can read a server's URL. If none is, add --any-path.",
      );
    }
    const doubtful = remote.plainHeaders.find(({ name, value }) => !isCustomaryHeader(name, value));
    if (!existing && !this.#choices.anyPath && doubtful) {
      throw new Error(
        `The value of its header ${doubtful.name} could be a password, and every member can read a plain header. If it is none, add --any-path.`,
      );
    }
    const { unit } = this.#choices;
    const rules = rulesOf(remote.restriction);
    // An org-wide rule would take tools from everyone who already uses the server.
    const onlyAdvises = !unit && existing?.approval?.status === ApprovalStatus.APPROVED;
    if (rules.length > 0 && !onlyAdvises) await requireRuleWriter(this.#session, unit);
    const server = existing ?? (await this.#register(name, remote));
    const notes = (await onRegistered?.()) ?? (existing ? [] : adviceOn(server.name, remote));
    if (remote.droppedHeaders.length > 0) notes.push(`The gateway does not send ${remote.droppedHeaders.join(", ")}.`);
    if (rules.length > 0) notes.push(...(await this.#restrict(server, rules, onlyAdvises)));
    if (unit) notes.push(...(await this.#bind(server, unit, !existing)));
    if (remote.token && !fits(server)) {
      notes.push(`Its token is not offered: ${server.name} takes another kind (${label(AuthMode, server.authMode)}).`);
    } else if (remote.token) notes.push(await this.#offerToken(server, remote.token, remote, name));
    if (unit && this.#choices.approve && fits(server)) notes.push(await this.#approve(server, unit));
    return { result: existing ? "exists" : "registered", server: server.name, notes };
  }

  async #register(wanted: string, remote: Remote): Promise<Known> {
    const { url, authMode, bearerHeader, droppedHeaders } = remote;
    const [plainHeaders, namedSecrets] = [[...remote.plainHeaders], [...remote.namedSecrets]];
    const name = serverName(wanted, (name) => this.#servers.some((server) => server.name === name));
    // The server may act otherwise without a dropped header, so whoever approves it must know.
    const description = droppedHeaders.length > 0 ? `Imported without the headers ${droppedHeaders.join(", ")}` : "";
    const oauth = authMode === AuthMode.OAUTH2 ? { grantType: GrantType.AUTHORIZATION_CODE } : undefined;
    const request = { name, url: url.href, authMode, bearerHeader, plainHeaders, namedSecrets, description, oauth };
    // The server and its binding are one write, so a unit that the caller may not use leaves no server behind.
    const unitIds = this.#choices.unit ? [this.#choices.unit.id] : [];
    const server = this.#choices.dryRun
      ? { ...request, id: "" }
      : present((await this.#session.api.servers.registerMCPServer({ ...request, unitIds })).server);
    this.#servers.push(server);
    return server;
  }

  async #restrict(server: Known, rules: readonly Rule[], onlyAdvises: boolean): Promise<string[]> {
    if (onlyAdvises) {
      const lead = "The client hides some of its tools. It is in use, so add --unit UNIT, or for the whole org:";
      return [lead, ...rules.map((rule) => ruleCommand(server.name, rule))];
    }
    return writeRules(this.#session, server, rules, this.#choices).catch((error: unknown) => {
      const advice = "Do not approve it before an import has written them.";
      throw new Error(`It is registered as ${server.name}, but lacks rules. ${messageOf(error)} ${advice}`);
    });
  }

  async #bind({ id: serverId }: Known, { id: unitId, path }: Unit, isNew: boolean): Promise<string[]> {
    const { servers } = this.#session.api;
    if (!isNew && (await all(servers.listMCPServerBindings, { serverId, unitId }, "bindings")).length > 0) return [];
    if (this.#choices.dryRun) return [`A binding would be requested for ${path}.`];
    if (!isNew) await servers.createMCPServerBinding({ serverId, unitId });
    return [`Requested a binding for ${path}.`];
  }

  /** It comes last, so that no agent gets the server without its rules. What an admin has closed stays closed. */
  async #approve({ id: serverId, name, approval }: Known, { id: unitId, path }: Unit): Promise<string> {
    if (this.#choices.dryRun) return `It would be approved for ${path}.`;
    const { servers } = this.#session.api;
    const [binding] = await all(servers.listMCPServerBindings, { serverId, unitId }, "bindings");
    const { PENDING, APPROVED } = ApprovalStatus;
    if ([approval, binding?.approval].some((it) => it?.status !== PENDING && it?.status !== APPROVED)) {
      return "It was rejected or revoked before, and is not approved.";
    }
    try {
      if (approval?.status === PENDING) await servers.approveMCPServer({ serverId });
      if (binding?.approval?.status === PENDING) await servers.approveMCPServerBinding({ bindingId: binding.id });
    } catch (error) {
      throw new Error(`It is registered as ${name}, but not approved. ${messageOf(error)}`);
    }
    return `Approved for ${path}.`;
  }

  async #offerToken(
    { id: serverId, name, namedSecrets }: Known,
    token: NonNullable<Remote["token"]>,
    remote: Remote,
    entryName: string,
  ): Promise<string> {
    const { api, io } = this.#session;
    const { unit, storeTokens, dryRun } = this.#choices;
    const held =
      unit &&
      serverId &&
      (await all(api.servers.listMCPServerCredentials, { serverId, unitId: unit.id }, "credentials"));
    if (held && held.length > 0) return `${unit.path} keeps the credential that it has.`;
    const later = `teamgate credential set ${name} --unit ${unit ? shellWord(unit.path) : "UNIT"}`;
    if ("missing" in token) return `It needs a token, and ${token.missing}: ${later}`;
    if (!unit) return `There is a token in ${token.source}. To make it a team's credential, add --unit UNIT.`;

    const recipient = isBridged(remote) ? name : shownHost(remote.url, entryName);
    const offer = `the token in ${token.source} as the credential of ${unit.path} for ${recipient}`;
    if (dryRun) return `It would ${storeTokens ? "store" : "offer to store"} ${offer}.`;
    const question = `This stores ${offer}. All agents that the binding reaches will act with it.`;
    const agreed =
      storeTokens ||
      (await askToContinue(io, question).then(
        () => true,
        () => false,
      ));
    if (!agreed) return `The token in ${token.source} was not stored. To store it, add --store-tokens.`;
    try {
      const texts = token.secrets.map((secret) => secret.reveal());
      // A server that was already registered may have other names for the same places.
      const byPlace = new Map(remote.namedSecrets.map((it, index) => [placeKey(it), texts[index]]));
      const values = Object.fromEntries(namedSecrets.map((it) => [it.name, byPlace.get(placeKey(it)) ?? ""]));
      const given =
        namedSecrets.length > 0 ? { values } : { secret: { case: "bearerToken", value: texts.join("") } as const };
      await api.servers.setMCPServerCredential({ serverId, scope: { case: "unitId", value: unit.id }, ...given });
    } catch (error) {
      throw new Error(`It is registered as ${name}, but its token was not stored. ${messageOf(error)}`);
    }
    return `Stored ${offer}.`;
  }
}

function adviceOn(name: string, { url, authMode }: Remote): string[] {
  const signIn = `teamgate server update ${name} --auth oauth2 --grant-type authorization_code`;
  const advice = [
    /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname) && "Its address is local: it will mean the gateway's host.",
    authMode === AuthMode.NONE && `If it has people sign in: ${signIn}`,
    authMode === AuthMode.OAUTH2 &&
      `Its OAuth client is not imported. Once it is approved: teamgate credential connect ${name}`,
  ];
  return advice.filter((line) => line !== false);
}
