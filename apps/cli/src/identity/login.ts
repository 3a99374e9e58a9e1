import { rm } from "node:fs/promises";
import { createClients } from "@teamgate/api";
import { writePrivateFile } from "@teamgate/files";
import { Secret } from "@teamgate/secret";
import { commonFlags, hostCommand } from "../command/definition.ts";
import { optional, toggle, withDefault } from "../command/parameters.ts";
import { port, uuid } from "../command/values.ts";
import { controlTransport } from "../session/control-access.ts";
import { type Login, loginFile, loginUrl, readJsonFile } from "../session/data-dir.ts";
import { messageOf, UsageError } from "../terminal/errors.ts";

const { controlUrl, controlCaFile, dataDir } = commonFlags;

export const login = hostCommand({
  summary: "Sign in with a browser, and use the CLI as yourself from then on",
  flags: {
    org: optional(uuid, "The id of your org", "the instance's first org"),
    port: withDefault(port, "The loopback port that the browser returns to, for forwarding over SSH", "0"),
    printUrl: toggle("Only print the URL, and open no browser"),
    controlUrl,
    controlCaFile,
    dataDir,
  },
  async run({ org, port, printUrl, controlCaFile: caFile, ...input }, session) {
    const { out, io } = session;
    const { dataDir, running } = await session.host();
    const file = loginFile(dataDir);
    const url = input.controlUrl ?? running?.controlUrl ?? (await readJsonFile<Login>(file))?.controlUrl;
    if (url === undefined) throw new UsageError("Name the control plane with --control-url.");
    const onHost = url === running?.controlUrl;

    const { signInWithBrowser } = await import("./browser-flow.ts");
    const issued = await signInWithBrowser({ url, onHost, org, port, caFile }, async (address) => {
      out.note(`Sign in at ${address}`);
      // The address is printed, so a machine without a browser loses nothing.
      if (io.stdin.isTTY && !printUrl) await (await import("open")).default(address).catch(() => {});
    });
    await writePrivateFile(file, JSON.stringify({ controlUrl: url, onHost, ...issued } satisfies Login));
    const transport = await controlTransport({ url, token: new Secret(issued.token), source: file }, caFile);
    const me = await createClients(transport).members.whoAmI({});
    out.line(`Signed in as ${me.member?.name} of ${me.org?.name}.`);
    if (running && !onHost) out.note(`A gateway runs on this host too. For this one, add --control-url ${url}`);
  },
});

export const logout = hostCommand({
  summary: "End the token that login gave, and forget it",
  flags: { controlCaFile, dataDir },
  async run({ controlCaFile }, { out, host }) {
    const { dataDir, running } = await host();
    const file = loginFile(dataDir);
    const stored = await readJsonFile<Login>(file);
    if (!stored) return out.line("You are not signed in.");
    const url = loginUrl(stored, running);
    if (url === undefined) out.note("The token was not revoked: its control plane is not running.");
    else {
      await createClients(await controlTransport({ url, token: new Secret(stored.token), source: file }, controlCaFile))
        .members.revokeMemberToken({ tokenId: stored.tokenId })
        .catch((error: unknown) => out.note(`The token was not revoked: ${messageOf(error)}`));
    }
    await rm(file);
    out.line("Signed out.");
  },
});
