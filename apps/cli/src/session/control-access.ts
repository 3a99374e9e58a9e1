import { existsSync } from "node:fs";
import { join } from "node:path";
import { Code, ConnectError, type Interceptor, type Transport } from "@connectrpc/connect";
import { bearerAuth, reasonOf } from "@teamgate/api";
import { Secret, tokenKind } from "@teamgate/secret";
import { messageOf, whyUnanswered } from "../terminal/errors.ts";
import { parseToken, readToken, replacements } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import { type Login, loginFile, loginUrl, type Running, readJsonFile } from "./data-dir.ts";

/** A data directory, and the control plane that runs on it. */
export interface Host {
  readonly dataDir: string;
  readonly running?: Running;
}

export interface ControlAccess {
  readonly url: string;
  readonly token: Secret;
  /** The file or variable that the token came from. */
  readonly source: string;
}

const tokenPlaces = {
  member: { flag: "--token-file", variable: "TEAMGATE_TOKEN", file: "admin.token" },
  edge: { flag: "--edge-token-file", variable: "TEAMGATE_EDGE_TOKEN", file: "edge.token" },
} as const;

const rpcTimeoutMs = 10 * 60_000;

/** Picks the control plane and the token. A data directory's token goes only to that directory's control plane. */
export async function findControl(
  io: Io,
  kind: keyof typeof tokenPlaces,
  named: { readonly controlUrl?: string; readonly tokenFile?: string },
  findHost: () => Promise<Host>,
): Promise<ControlAccess> {
  const { flag, variable, file } = tokenPlaces[kind];
  const findLogin = async (): Promise<Login | undefined> =>
    kind === "member" ? readJsonFile<Login>(loginFile((await findHost()).dataDir)) : undefined;
  const remoteUrl = async (): Promise<string | undefined> => {
    const login = await findLogin();
    return login && loginUrl(login, undefined);
  };
  const url = named.controlUrl ?? (await findHost()).running?.controlUrl ?? (await remoteUrl());
  if (url === undefined) {
    throw new Error(
      `No control plane is running on ${(await findHost()).dataDir}. Start one with \`teamgate up\`, ` +
        `or name one with --data-dir, or with --control-url and ${flag}.`,
    );
  }
  if (named.tokenFile !== undefined) {
    return { url, source: named.tokenFile, token: await readToken(io, kind, named.tokenFile) };
  }
  const inVariable = io.env[variable];
  // An empty variable is an error: falling back to the host's token would act with more rights than were meant.
  if (inVariable !== undefined) return { url, source: variable, token: parseToken(inVariable, kind, variable) };

  const { dataDir, running } = await findHost();
  const login = await findLogin();
  if (login && loginUrl(login, running) === url)
    return { url, source: loginFile(dataDir), token: new Secret(login.token) };
  const source = join(dataDir, file);
  if (url !== running?.controlUrl || !existsSync(source)) {
    const lost = url === running?.controlUrl ? ` If ${source} is lost, ${replacements[kind]}.` : "";
    throw new Error(
      `There is no token for ${url}. Name a file with ${flag}, or set ${variable}.${kind === "member" ? " Or run `teamgate login`." : ""}${lost}`,
    );
  }
  return { url, source, token: await readToken(io, kind, source) };
}

export async function controlTransport(access: ControlAccess, caFile?: string): Promise<Transport> {
  const { createConnectTransport } = await import("./node-transport.ts");
  const ca = caFile === undefined ? undefined : (await import("@teamgate/egress")).readCertificates(caFile);
  return createConnectTransport({
    baseUrl: access.url,
    httpVersion: "1.1",
    nodeOptions: { ca },
    defaultTimeoutMs: rpcTimeoutMs,
    interceptors: [explainFailures(access), bearerAuth(access.token.reveal())],
  });
}

function explainFailures({ url, source, token }: ControlAccess): Interceptor {
  return (next) => (request) =>
    next(request).catch((error: unknown) => {
      const reason = reasonOf(error);
      if (reason === "token_invalid") {
        throw new ConnectError(
          `${url} refused the token from ${source}: it is unknown, revoked or expired. ` +
            (tokenKind(token.reveal()) === "bridge"
              ? "An operator makes another with `teamgate edge-token create NAME --bridge`. On the gateway's host, delete bridge.token instead."
              : source.endsWith(loginFile(""))
                ? "Run `teamgate login` again, or `teamgate logout`."
                : "Ask an admin for a new one, or run `teamgate recover-admin` on the gateway's host."),
          Code.Unauthenticated,
        );
      }
      if (reason !== undefined) throw error;
      if (/certificate/i.test(messageOf(error))) {
        throw new ConnectError(
          `The certificate of ${url} was refused (${messageOf(error)}). For a private authority, give --control-ca-file.`,
          Code.Unavailable,
        );
      }
      throw new ConnectError(
        `No control plane answered at ${url} (${whyUnanswered(error)}). ` +
          "Check that it is running, and that this is its URL, without a page's path, and not the edge's." +
          (ConnectError.from(error).code === Code.Unimplemented
            ? " One that is older than this command needs an upgrade."
            : ""),
        Code.Unavailable,
      );
    });
}
