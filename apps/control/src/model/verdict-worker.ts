// The thread on which slow verdicts are worked out, with the same functions as the quick ones.
import { parentPort } from "node:worker_threads";
import { Json } from "@teamgate/mcp";
import { answer, type Job } from "./verdicts.ts";

parentPort?.on("message", (job: Job) => parentPort?.postMessage(answer(job, Json.parse(job.argumentsText))));
