import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./programs.ts";

export type { Browser, Page } from "playwright-core";

/** Headless Chromium, which can reach nothing but loopback. `newPage()` gives a page with cookies of its own. */
export function startBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram("chromium"),
    args: [
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}
