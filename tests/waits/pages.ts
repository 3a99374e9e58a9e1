import { readFileSync } from "node:fs";
import { startBrowser } from "@teamgate/testkit/browser";
import { go, open, signIn } from "../console/driver.ts";
import { worldFor } from "./rpcs.ts";

const routes = readFileSync(new URL("../../apps/console/src/shell/routes.tsx", import.meta.url), "utf8");
export const pagePaths = Array.from(routes.matchAll(/<Route\s+path="([^"]+)"/g), ([, path]) => path);

/** Which of the world's values is the id in a page's path. */
export const pageIds = {
  "/teams/:id": "unitId",
  "/servers/:id": "serverId",
  "/held-calls/:id": "heldCallId",
  "/agents/:id": "agentId",
  "/groups/:id": "groupId",
  "/members/:id": "memberId",
};

/** Returns a function that waits until the page asks for nothing more. Some lists load after the page shows. */
function watchRequests(page) {
  const pending = new Set();
  let sent = 0;
  page.on("request", (request) => {
    // These wait for news.
    if (/GetOrgVersion|ListNewCallRecords/.test(request.url())) return;
    pending.add(request);
    sent++;
  });
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => pending.delete(request));
  page.on("load", () => pending.clear());
  return async () => {
    for (let seen = -1; seen < sent || pending.size > 0; ) {
      seen = pending.size > 0 ? -1 : sent;
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
    }
  };
}

/** Each page, reached by a link with nothing cached, and the console's first load. */
export function pageWaits(stage) {
  let signedIn;
  async function startPage() {
    const browser = await startBrowser();
    stage.closeLater(() => browser.close());
    await worldFor("CreateSignInLink", stage);
    const { page } = await signIn(browser, stage.plane.admin);
    await stage.keep("browser_sessions");
    page.setDefaultTimeout(300_000);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    return { page, devtools, untilQuiet: watchRequests(page) };
  }

  /** `from` is a page that asks for nothing of the org. */
  const visit = (from, reach) => async () => {
    signedIn ??= await startPage();
    const { page, devtools, untilQuiet } = signedIn;
    await from(page, devtools);
    const busy = async () =>
      (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1e6;
    const go = await reach(page);
    const before = await busy();
    return async () => {
      await go();
      await untilQuiet();
      const after = await busy();
      // A page that is left open goes on asking.
      await page.goto("about:blank");
      return after < before ? after : after - before;
    };
  };
  const byLink = (path, idOf) =>
    visit(
      (page) => open(page, "/teams/none/none"),
      async (page) => {
        const world = await worldFor(path.startsWith("/held-calls") ? "GetHeldCall" : "", stage);
        return () => go(page, path.replace(":id", idOf(world.values)));
      },
    );
  const firstLoad = visit(
    (_page, devtools) => devtools.send("Network.clearBrowserCache"),
    (page) => () => open(page, "/"),
  );
  return [
    { kind: "Page", name: "first load", cases: [firstLoad] },
    ...pagePaths.map((path) => {
      const largestId = stage.largest?.[pageIds[path]];
      const cases = [byLink(path, (values) => values[pageIds[path]])];
      return { kind: "Page", name: path, cases: largestId ? [...cases, byLink(path, () => largestId)] : cases };
    }),
  ];
}
