import type { PreviewService } from "@teamgate/api";
import type { Rpc, Rpcs } from "../../kernel/declare.ts";
import { preview } from "../../workflows/impact/declare-preview.ts";
import { measure } from "../../workflows/impact/measure.ts";
import { type PreviewedWrite, previewedWrites } from "../../workflows/impact/previewed-writes.ts";
import { tryOut } from "../../workflows/impact/trial.ts";

export const previewRpcs: Rpcs<typeof PreviewService> = {
  previewWrite: preview({
    prepare(request) {
      const write = request.write as PreviewedWrite;
      const rpc: Rpc<PreviewedWrite["value"], unknown> = previewedWrites[write.case];
      return rpc.audience === "member" ? rpc.prepare?.(write.value) : undefined;
    },
    attempt(tx, request) {
      const write = request.write as PreviewedWrite;
      const rpc: Rpc<PreviewedWrite["value"], unknown> = previewedWrites[write.case];
      const step = rpc.audience === "member" && rpc.step;
      if (!step) throw new Error(`${write.case} is not a write of one transaction`);
      const resumed = write.case !== "suspend" && write.case !== "resume";
      return tryOut(tx, (trying) => step(trying, write.value), { resumed });
    },
    run: async (unitOfWork, { options }, trial) => ({ impact: await measure(trial, unitOfWork, options) }),
  }),
};
