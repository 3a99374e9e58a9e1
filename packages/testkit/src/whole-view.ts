import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  Clients,
  LookupAnswer,
  LookupSchema,
  ResolvedRoute,
  SharedView,
  ViewMember,
  ViewSurface,
} from "@teamgate/api";

type Fields<Message> = Omit<Message, "$typeName" | "$unknown">;
type WholeServer = Fields<ViewMember> & Omit<Fields<ViewSurface>, "digest" | "baseDigest"> & { surfaceDigest: string };

export interface WholeView
  extends Omit<Fields<ResolvedRoute>, "sharedViewDigest">,
    Omit<Fields<LookupAnswer>, "route" | "ownServers">,
    Partial<Pick<SharedView, "auditArguments" | "digestKey">> {
  readonly members: WholeServer[];
}

/** Asks about one route and token as an edge that has nothing, and puts the parts of the answer together. */
export async function resolveWholeView(
  resolver: Pick<Clients["resolver"], "resolveViews">,
  lookup: MessageInitShape<typeof LookupSchema>,
): Promise<WholeView> {
  const { answers, routes, sharedViews, members, surfaces } = await resolver.resolveViews({ lookups: [lookup] });
  const { $typeName: _answer, route: _position, ownServers, ...answer } = answers[0] as LookupAnswer;
  const { $typeName: _route, sharedViewDigest: _digest, ...route } = routes[0] as ResolvedRoute;
  const [shared] = sharedViews;
  const surfaceOf = (digest?: string): ViewSurface | undefined => surfaces.find((it) => it.digest === digest);
  const whole = (shared?.memberDigests ?? []).map((memberDigest, position): WholeServer => {
    const own = ownServers.find((it) => it.position === position);
    const member = members.find(({ digest }) => digest === (own?.memberDigest ?? memberDigest)) as ViewMember;
    const named = surfaceOf(own?.surfaceDigest ?? shared?.surfaceDigests[position]) as ViewSurface;
    const { $typeName: _surface, digest: surfaceDigest, baseDigest, ...surface } = named;
    const changed = new Map(surface.tools.map((tool) => [tool.exposedName, tool]));
    const tools = surfaceOf(baseDigest)?.tools.map((tool) => changed.get(tool.exposedName) ?? tool) ?? surface.tools;
    return { ...member, ...surface, surfaceDigest, tools };
  });
  const restsOn = answer.agent ? [answer.agent.agentId, ...route.restsOn] : route.statusRestsOn;
  return {
    ...route,
    ...answer,
    restsOn,
    members: whole,
    auditArguments: shared?.auditArguments,
    digestKey: shared?.digestKey,
  };
}
