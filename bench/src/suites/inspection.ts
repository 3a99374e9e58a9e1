import { Direction, InspectionAction } from "@teamgate/api";
import { printFigures, type Suite } from "../harness/report.ts";
import { type Contender, type Figures, interleave } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { callOf } from "../harness/work.ts";
import { onStage } from "./stage.ts";

/** The same calls with and without `secrets` and `payment_cards` in both directions. */
export const inspection: Suite = (pace) =>
  onStage(async ({ gateway, edge, upstream }) => {
    const url = `${upstream.url}/legacy`;
    const teams = {
      plain: await createTeam(gateway, "plain", { plain: url }),
      inspected: await createTeam(gateway, "inspected", { inspected: url }),
    };
    for (const direction of [Direction.ARGUMENTS, Direction.RESULTS]) {
      await gateway.admin.inspections.setInspection({
        scope: { case: "unitId", value: teams.inspected.unitId },
        detectors: ["secrets", "payment_cards"],
        direction,
        action: InspectionAction.REDACT,
      });
    }
    async function calling(name: keyof typeof teams, size: string, tool: string): Promise<Contender> {
      const callers = [await teams[name].caller(edge, "legacy", name)];
      const contender = { name: `Teamgate, ${size}, ${name}`, subject: edge, callers, work: callOf(tool) };
      return tool === "large" ? { ...contender, connections: 4 } : contender;
    }
    const [plain, inspected] = [await calling("plain", "8 kB", "page"), await calling("inspected", "8 kB", "page")];
    const large = [await calling("plain", "1 MB", "large"), await calling("inspected", "1 MB", "large")];
    const taken = await interleave([plain, inspected, ...large], pace);
    printFigures("Inspected calls", taken);
    const cpuOf = (contender: Contender): number => (taken.get(contender) as Figures).cpuUs;
    const measure = "CPU for an inspected call with an 8 kB result, against the same call without";
    return [{ measure, value: cpuOf(inspected) / cpuOf(plain), unit: "×", atMost: 1.5 }];
  });
