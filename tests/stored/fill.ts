import { Visitor } from "@teamgate/testkit";
import type { Shell } from "../cli/shell.ts";
import { toolCall } from "../operations/gateway.ts";
import { petsDocument } from "../rest/pets.ts";
import { askForToken, authorizationUrl, editor, issuer, secretOf, webhookSecret } from "./world.ts";

/** Puts one of each kind of thing in a new gateway. Returns what its users would have kept. */
export async function fill(system, shell: Shell, world) {
  const run = async (...lines: string[]) => {
    for (const line of lines) await shell.ok(line);
  };
  const withSecret = (line: string, owner: string) => shell.ok(line, { stdin: secretOf(owner) });
  const serve = (name: string, flags: string) =>
    run(
      `server register ${name} ${world.upstream.url} --unit eng ${flags}`,
      `server approve ${name}`,
      `binding approve ${name} eng`,
    );

  await run("org update --audit-arguments true --yes", "unit create eng", "unit create web --parent eng");
  await run("member create lead --manager-of eng", "token create lead");
  const { agent, apiKey } = await shell.json("agent register bot --unit eng");
  const { apiKey: ownKey } = await shell.json("agent register own --unit eng");
  await run("agent register gone --unit web", "agent offboard gone --yes");
  const route = `${system.edgeUrl}/mcp/team/${agent.unitIds[0]}`;

  await serve("wiki", "--auth bearer");
  await withSecret("credential set wiki --unit eng", "eng");
  await serve("mail", "--auth bearer");
  await run("binding update mail eng --credential-mode per_agent");
  await withSecret("credential set mail --agent own", "own");
  await withSecret("credential set mail --unit eng", "mail");
  await serve("maps", "--auth bearer");
  await withSecret("credential set maps --org-fallback", "org");
  for (const [name, grant] of Object.entries({ crm: "client_credentials", erp: "token_exchange" })) {
    await serve(name, `--auth oauth2 --grant-type ${grant} --token-url ${issuer}/token`);
    await withSecret(`credential set ${name} --unit eng --client-id ${name}`, name);
  }
  await serve("drive", `--auth oauth2 --grant-type authorization_code --issuer ${issuer}`);
  await withSecret("credential set-client drive --client-id drive", "drive");
  await shell.ok(`server register pets ${world.upstream.url} --auth none --openapi - --tag pets`, {
    stdin: JSON.stringify(petsDocument()),
  });

  await run(
    "agent set-allowlist own --allow mail",
    "group create office --server wiki --server mail",
    "policy set wiki drop --action deny",
    "policy set mail send --action require_approval --enforced",
    "policy set wiki pay --action require_approval --unit eng --if 'args.amount > 500'",
    "policy set '*' '*' --action deny --unit web --annotation destructive",
    "budget set 1/day --agent bot --server wiki --tool scarce",
    "detector set projects --word bluebird",
    "detector set scanner --url http://127.0.0.1:17423/inspect",
    "inspection set redact results projects --server wiki",
    "suspend --server mail --tool purge --reason drill",
    "compact-mode set on --unit web",
    "recording set results --server wiki",
    "label set maps read --private",
    "policy set maps purge --action deny --after private --after untrusted",
    `override set wiki hidden --unit web --description Shaped --fix '{"space":"web"}'`,
    `issuer set ${issuer} --jwks-url ${issuer}/keys`,
    `issuer map ${issuer} job bot`,
  );
  await shell.ok(`webhook set ${issuer}/events --secret-file -`, { stdin: webhookSecret });
  await withSecret(`provider set ${issuer} provider --yes`, "provider");
  await run("provider map engineers --manager-of eng", "signing-key rotate --yes");
  await run("member create former", "member set-account former former --yes", "member delete former --yes");
  // Only an org without a provider has sign-in links.
  const asOther = { env: { TEAMGATE_TOKEN: (await shell.json("org create other")).adminToken } };
  await shell.ok("member create bob", asOther);
  await shell.ok("sign-in-link bob --yes", asOther);
  const client = await shell.json("agent client create bot");

  const browser = new Visitor(system.controlUrl, issuer);
  const grant = await authorizeEditor(system.controlUrl, route, browser);
  const ann = await shell.json("token create ann");
  const asAnn = { env: { TEAMGATE_TOKEN: ann.token } };
  const link = async () => (await shell.json("credential connect drive --unit eng", asAnn)).url;
  const connected = await (await browser.open(await link())).submit();
  if (connected.status !== 200) throw new Error(connected.text);
  // A deleted grant, whose revocation meets an outage.
  await serve("files", `--auth oauth2 --grant-type authorization_code --issuer ${issuer}`);
  await withSecret("credential set-client files --client-id files", "files");
  await (await browser.open((await shell.json("credential connect files --unit eng", asAnn)).url)).submit();
  await run("server delete files --yes");
  // One more, which is left half way.
  const halfWay = new Visitor(system.controlUrl);
  for (const cookie of browser.cookies) halfWay.cookies.set(...cookie);
  await (await halfWay.open(await link())).submit();

  const call = async (name: string, args = {}) =>
    (await fetch(route, toolCall(apiKey, name, { arguments: args }))).json();
  for (const name of ["wiki", "mail", "maps", "crm", "erp", "drive"]) {
    await run(`server refresh ${name}`);
    await call(`${name}__read`);
  }
  await call("wiki__drop");
  const hold = async (amount: number) =>
    (await call("wiki__pay", { amount })).result._meta["teamgate/heldCall"].heldCallId;
  await run(`held approve ${await hold(600)} --yes`, `held reject ${await hold(700)}`);
  const pending = await hold(800);
  world.edited = true;
  await run("server refresh wiki");

  const { clientId, clientSecret } = client;
  return { route, apiKey, ownKey, client: { clientId, clientSecret }, grant, pending };
}

/** Ann signs in, and lets an MCP client act as her. */
async function authorizeEditor(controlUrl: string, resource: string, browser: Visitor) {
  const registered = await fetch(`${controlUrl}/oauth/register`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      client_name: "Editor",
      redirect_uris: [editor.redirect_uri],
      token_endpoint_auth_method: "none",
    }),
  });
  const { client_id } = await registered.json();
  const consent = await browser.open(authorizationUrl(controlUrl, resource, client_id));
  const code = (await consent.submit({ answer: "allow" })).url.searchParams.get("code");
  if (!code) throw new Error(consent.text);
  const tokens = await askForToken(controlUrl, {
    ...editor,
    client_id,
    resource,
    grant_type: "authorization_code",
    code,
  });
  return { client_id, refresh_token: tokens.refresh_token };
}
