import { type Browser, type Page, startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import axe from "axe-core";

export const laptop = { width: 1440, height: 900 };
export const phone = { width: 390, height: 844 };

/** A browser of its own, signed in with a one-time link. `problems` collects what no page may ever do. */
export async function signIn(browser: Browser, admin, memberId?: string) {
  memberId ??= (await admin.members.whoAmI({})).member.id;
  const { url } = await admin.identity.createSignInLink({ memberId, confirmReset: true });
  const { origin } = new URL(url);
  const context = await browser.newContext({ baseURL: origin, viewport: laptop, reducedMotion: "reduce" });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`a script opened ${dialog.message()}`));
  page.on("request", (request) => new URL(request.url()).origin === origin || problems.push(`loaded ${request.url()}`));
  await page.goto(`${url}&return_to=/teams`);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("heading", { name: "Teams", level: 1 }).waitFor();
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted|^\w*Error: /.test(message.text()) && problems.push(message.text()),
  );
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) =>
      console.error(`Content Security Policy: ${event.violatedDirective}`),
    ),
  );
  return { page, problems };
}

export async function open(page: Page, path: string) {
  await page.goto(path);
  await loaded(page);
}

/** Like following a link within the console, which spares a load. */
export async function go(page: Page, path: string) {
  await page.evaluate((path) => history.pushState(null, "", path), path);
  await loaded(page);
}

function loaded(page: Page) {
  return page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".loading"));
}

/** Presses a button, runs `fill` in the dialog that opens, and confirms it. */
export async function act(page: Page, button: string, submit: string, fill = async (_dialog) => {}) {
  await page.getByRole("button", { name: button, exact: true }).click();
  const dialog = page.getByRole("dialog").filter({ has: page.getByRole("button", { name: "Cancel" }) });
  await fill(dialog);
  await dialog.getByRole("button", { name: submit, exact: true }).click();
  await dialog.waitFor({ state: "detached" });
}

/** The cells of a tool's row in the matrix, the team's first. */
export function cellsOf(page: Page, tool: string) {
  return page.getByRole("grid").getByRole("row").filter({ hasText: tool }).getByRole("gridcell");
}

/** What axe finds serious or critical. */
export async function seriousFindings(page: Page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // The rule that is left out is costly, and finds nothing worse than moderate.
  const options = { resultTypes: ["violations"], preload: false, rules: { region: { enabled: false } } };
  const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** For a script, which has no test runner to clean up. */
export async function withSystem(args: string[], work) {
  const [system, browser] = await Promise.all([startSystem({ args }), startBrowser()]);
  const opened = [browser];
  try {
    await work(system, browser, (thing) => opened[opened.push(thing) - 1]);
  } finally {
    await Promise.all([system.stop(), ...opened.map((thing) => thing.close())]);
  }
}
