// Usage: node tests/console/screenshots.ts FOLDER [PAGE...]
// Saves each page of a sample org at laptop and phone width, in both themes.
import { join } from "node:path";
import { go, laptop, phone, signIn, withSystem } from "./driver.ts";
import { buildSampleOrg } from "./sample-org.ts";

const [folder = ".data/screenshots", ...only] = process.argv.slice(2);

await withSystem(["--edge-public-url", "https://mcp.acme.example"], async (system, browser, closeLater) => {
  const org = closeLater(await buildSampleOrg(system));
  const { page } = await signIn(browser, system.admin, org.people.admin.id);
  for (const [name, path] of Object.entries(org.paths).filter(([name]) => only.length === 0 || only.includes(name))) {
    for (const [size, viewport] of Object.entries({ laptop, phone })) {
      await page.setViewportSize(viewport);
      await go(page, path);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        const fullPage = size === "phone" && (await page.getByRole("dialog").count()) === 0;
        await page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`), fullPage });
      }
    }
  }
});
