import { setTimeout as sleep } from "node:timers/promises";
import type { Clients } from "@teamgate/api";
import type { Secret } from "@teamgate/secret";
import { describeSource } from "@teamgate/wording";
import { asAgent, EdgeRefusal } from "../agent/edge-client.ts";
import { headline, shellWord } from "../terminal/printable.ts";
import { sampleAgent } from "./seed.ts";

/** Makes calls that the sample org allows and one that it refuses, and says what really came of each. */
export async function tryCalls(url: string, key: Secret, admin: Clients): Promise<string[]> {
  async function attempt(name: string, input: Record<string, unknown>): Promise<string> {
    try {
      const { content } = await asAgent(url, key, (client) => client.callTool({ name, arguments: input }));
      return `  allowed  ${name}: ${headline(content.map((block) => (block.type === "text" ? block.text : "")).join(" "))}`;
    } catch (error) {
      if (error instanceof EdgeRefusal) return `  refused  ${name}: ${error.reason}`;
      throw error;
    }
  }
  return [
    "",
    `Set up a sample org, and made these calls through the edge as ${sampleAgent}:`,
    await attempt("tickets__list_tickets", {}),
    await attempt("notes__add_note", { text: "a stdio server, behind the bridge" }),
    `${await attempt("status__getService", { name: "search" })} (a REST API)`,
    `${await attempt("tickets__create_ticket", { title: "Try Teamgate", project: "sales" })} (an override fixes that)`,
    `${await attempt("handbook__search", { query: "staging" })} (an inspection did that)`,
    await attempt("tickets__delete_ticket", { id: 1 }),
    ...(await tryLeak(url, key, admin)),
  ];
}

/** Makes a call that a flow rule holds, and leaves it for the user to decide. */
async function tryLeak(url: string, key: Secret, { heldCalls }: Clients): Promise<string[]> {
  const name = "tickets__create_ticket";
  const ended = new AbortController();
  const { signal } = ended;
  const request = { name, arguments: { title: "What the handbook says about staging" } };
  const end = (): void => ended.abort();
  const calling = asAgent(url, key, (client) => client.callTool(request, { signal })).then(end, end);
  for (;;) {
    const wasOver = signal.aborted;
    const [held] = (await heldCalls.listHeldCalls({})).heldCalls;
    if (held || wasOver) {
      end();
      await calling;
      if (!held) return [`  not held ${name}`];
      const chain = held.markedBy.map(describeSource).join(", and ");
      return [`  held     ${name}: a flow rule, since it had read ${chain}`, `           ${held.url}`];
    }
    await sleep(50);
  }
}

/**
 * Instructions for connecting a client. `reach` is what `./dev teamgate` needs to find a sample that is not in its
 * usual place.
 */
export function howToConnect(url: string, keyFile: string, reach: string): string[] {
  const key = shellWord(keyFile);
  return [
    "",
    "Connect an MCP client (Streamable HTTP) as an agent of the team eng/platform:",
    `  Gateway URL  ${url}`,
    `  Header       Authorization: Bearer $(cat ${key})`,
    "",
    "Or, in another terminal:",
    `  ./dev teamgate tools --unit eng/platform --key-file ${key}${reach}`,
    `  ./dev teamgate matrix eng/platform${reach}`,
    `  ./dev teamgate explain ${sampleAgent} tickets__delete_ticket${reach}`,
  ];
}

export async function howToOpenConsole(
  asAdmin: () => Promise<Clients>,
  controlUrl: string,
  unitId: string,
): Promise<string[]> {
  try {
    const { members, identity } = await asAdmin();
    const { member } = await members.whoAmI({});
    const { url } = await identity.createSignInLink({ memberId: member?.id });
    return ["", "Open the console with this link, which signs you in once:", `  ${url}&return_to=/teams/${unitId}`];
  } catch {
    // The user may have changed the org by now: it may have an identity provider, or the admin's token may be gone.
    return ["", "Open the console, and sign in:", `  ${controlUrl}/`];
  }
}
