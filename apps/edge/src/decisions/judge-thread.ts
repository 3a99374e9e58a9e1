import { JudgeThread } from "@teamgate/mcp/judge-thread";
import { Refusal } from "../core/refusal.ts";
import type { Job } from "./judge-worker.ts";

const thread = new JudgeThread<Job>(
  import.meta.resolve("./judge-worker.ts"),
  (message) => new Refusal("request_too_large", message),
);

/** Has a verdict worked out on the process's one thread for that. Resolves to nothing if it is no longer wanted. */
export function judgeOnThread(orgId: string, job: Job, isWanted: () => boolean): Promise<unknown> {
  return thread.judge(orgId, job, isWanted);
}
