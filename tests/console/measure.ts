// Measures the matrix of a team with 2,000 tools and 200 agents, in Chromium.
import { PolicyAction } from "@teamgate/api";
import { cellsOf, open, signIn, withSystem } from "./driver.ts";
import { buildLargeTeam } from "./large-team.ts";

async function time(label, work) {
  const samples = [];
  for (let n = 0; n < 3; n++) {
    const start = performance.now();
    await work(n);
    samples.push(performance.now() - start);
  }
  console.log(`${label}: median ${samples.sort((a, b) => a - b)[1].toFixed(0)} ms of 3`);
}

await withSystem([], async ({ admin }, browser, closeLater) => {
  const { unitId, serverIds } = closeLater(await buildLargeTeam(admin, 200));
  const { page } = await signIn(browser, admin);
  await time("Both pages of the grid", async () => {
    const { nextPageToken } = await admin.teamViews.getEntitlementGrid({ unitId });
    await admin.teamViews.getEntitlementGrid({ unitId, pageToken: nextPageToken });
  });
  await time("Opening the team's page", () => open(page, `/teams/${unitId}`));
  await time("From a deny to its cell", async (n) => {
    await admin.policies.setToolPolicy({
      serverId: serverIds[0],
      tool: "delete_*",
      except: n % 2 ? [] : ["*003"],
      action: PolicyAction.DENY,
    });
    await cellsOf(page, "delete_thing_003")
      .first()
      .getByText(n % 2 ? "Denied" : "Allowed")
      .elementHandle();
  });

  await page.getByRole("grid").scrollIntoViewIfNeeded();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  const before = await busyMs();
  const { frames, cells } = await page.getByRole("grid").evaluate(async (grid) => {
    const frames = [];
    let cells = 0;
    for (let last = performance.now(); frames.length < 200; ) {
      grid.scrollBy(20, 40);
      await new Promise(requestAnimationFrame);
      frames.push(performance.now() - last);
      last = performance.now();
      cells = Math.max(cells, grid.querySelectorAll("[role=gridcell]").length);
    }
    return { frames: frames.sort((a, b) => a - b), cells };
  });
  console.log(`Scrolling: median frame ${frames[100].toFixed(1)} ms, p95 ${frames[190].toFixed(1)} ms`);
  console.log(
    `Main thread: ${(((await busyMs()) - before) / 200).toFixed(1)} ms of CPU a frame, with at most ${cells} cells`,
  );
});
