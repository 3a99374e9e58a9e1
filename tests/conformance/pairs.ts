import { type Era, eras } from "@teamgate/testkit";

export interface Pair {
  /** Such as `team/modern-legacy`: the route, the client's era and the upstream's. */
  name: string;
  route: "direct" | "server" | "team";
  client: Era;
  upstream: Era;
}

function pair(route: Pair["route"], client: Era, upstream: Era): Pair {
  return { name: `${route}/${client}-${upstream}`, route, client, upstream };
}

/** The direct pairs come first: they prove the fixture, and are what the others are compared with. */
export const pairs: Pair[] = [
  ...eras.map((era) => pair("direct", era, era)),
  ...(["server", "team"] as const).flatMap((route) =>
    eras.flatMap((client) => eras.map((upstream) => pair(route, client, upstream))),
  ),
];
