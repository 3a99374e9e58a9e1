import { PolicyAction, ToolLabel } from "@teamgate/api";
import { printFigures, type Suite } from "../harness/report.ts";
import { type Contender, type Figures, interleave } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { callOf } from "../harness/work.ts";
import { onStage } from "./stage.ts";

const { PRIVATE, UNTRUSTED, OUTBOUND } = ToolLabel;

/** The same small call, by what its tool is labelled and whether a flow rule is over its agent. */
export const flows: Suite = (pace) =>
  onStage(async ({ gateway, edge, upstream }) => {
    const { admin } = gateway;
    async function calling(name: string, server: string, labels?: ToolLabel[], ruled = false): Promise<Contender> {
      const team = await createTeam(gateway, server, { [server]: `${upstream.url}/legacy` });
      const serverId = (await admin.servers.listMCPServers({})).servers.find((it) => it.name === server)?.id;
      if (labels) await admin.labels.setToolLabels({ serverId, tool: "echo", labels });
      if (ruled) {
        const rule = { allServers: true, tool: "*", labels: [OUTBOUND], after: [PRIVATE, UNTRUSTED] };
        const scope = { case: "unitId", value: team.unitId } as const;
        await admin.policies.setToolPolicy({ ...rule, scope, action: PolicyAction.DENY });
      }
      return { name, subject: edge, callers: [await team.caller(edge, "legacy", server)], work: callOf("echo") };
    }
    const plain = await calling("No labels, no flow rule", "plain");
    const unruled = await calling("All three labels, no flow rule", "unruled", [PRIVATE, UNTRUSTED, OUTBOUND]);
    const reading = await calling("A marked agent's read", "reading", [PRIVATE, UNTRUSTED], true);
    const sending = await calling("An outbound call under a flow rule", "sending", [OUTBOUND], true);
    const taken = await interleave([plain, unruled, reading, sending], pace);
    printFigures("Calls and flow rules", taken);

    const of = (contender: Contender): Figures => taken.get(contender) as Figures;
    const againstPlain = (contender: Contender): number => of(contender).cpuUs / of(plain).cpuUs;
    const { cpuUs, controlUs, databaseUs } = of(sending);
    return [
      {
        measure: "CPU for a labelled call under no flow rule, against an unlabelled one",
        value: againstPlain(unruled),
        unit: "×",
        atMost: 1.1,
      },
      { measure: "CPU for a marked agent's read, against that", value: againstPlain(reading), unit: "×", atMost: 1.25 },
      {
        measure: "CPU for an outbound call under a flow rule: edge, control plane and Postgres",
        value: (cpuUs + controlUs + databaseUs) / 1000,
        unit: "ms",
        atMost: 5,
      },
    ];
  });
