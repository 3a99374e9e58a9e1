export { openRun as setup } from "./run.ts";
