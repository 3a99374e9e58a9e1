import type { Era } from "@teamgate/testkit";
import type { Work } from "../harness/caller.ts";
import { goalsAgainstPipe, megabyte, type Pair, printFigures, type Suite } from "../harness/report.ts";
import { type Contender, interleave, measure } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { residentBytes } from "../harness/usage.ts";
import { callOf, wideList } from "../harness/work.ts";
import { onStage, through } from "./stage.ts";

const connections = 4;

/** Results of 1 MB and of 100 MB, and a list of 1,000 tools. */
export const results: Suite = (pace) =>
  onStage(async ({ gateway, edge, upstream, pipe }) => {
    const [large, event] = [callOf("large"), callOf("large-event")];
    const team = await createTeam(gateway, "results", {
      plain: `${upstream.url}/legacy`,
      files: `${upstream.url}/legacy/resources`,
    });
    const wideTeam = await createTeam(gateway, "wide", { wide: `${upstream.url}/legacy/wide` });
    async function governed(what: string, work: Work, era: Era, server: string, at = edge): Promise<Contender> {
      const callers = [await (work === wideList ? wideTeam : team).caller(at, era, server)];
      return { name: `Teamgate, ${what}`, subject: at, callers, work, connections };
    }
    async function piped(what: string, work: Work, path = "/legacy"): Promise<Contender> {
      return { ...(await through(`Pipe, ${what}`, pipe, path, work)), connections };
    }

    const floors = {
      large: await piped("1 MB", large),
      event: await piped("1 MB as an event", event),
      list: await piped("1,000 tools", wideList, "/legacy/wide"),
    };
    const pairs: Pair[] = [
      [await governed("1 MB", large, "legacy", "plain"), floors.large, 1.3],
      [await governed("1 MB as an event", event, "legacy", "plain"), floors.event, 1.3],
      [await governed("1 MB, crossed eras", large, "modern", "plain"), floors.large, 1.8],
      [await governed("1 MB as an event, server with resources", event, "legacy", "files"), floors.event, 1.8],
      [await governed("1,000 tools", wideList, "legacy", "wide"), floors.list, 1.2],
    ];
    const taken = await interleave([...Object.values(floors), ...pairs.map(([contender]) => contender)], pace);
    printFigures("Long results and lists", taken);
    const goals = goalsAgainstPipe(pairs, taken);

    // Each on a new edge, since one that has been under load has memory to spare.
    for (const [what, tool, era, server] of [
      ["as JSON", "huge", "legacy", "plain"],
      ["as an event, translated", "huge-event", "modern", "files"],
    ] as const) {
      const fresh = await gateway.startEdge();
      const contender = await governed(what, callOf(tool), era, server, fresh);
      await measure({ ...contender, work: callOf("echo") }, { calls: 100 });
      const before = residentBytes(fresh.pid);
      const { peakBytes } = await measure({ ...contender, connections: 1 }, { calls: 1 });
      const value = (peakBytes - before) / megabyte;
      goals.push({ measure: `Memory added by a 100 MB result ${what}`, value, unit: "MB", atMost: 32 });
      await fresh.stop();
    }
    return goals;
  });
