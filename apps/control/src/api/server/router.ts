import type { DescMethod, DescMethodUnary, DescService, Message } from "@bufbuild/protobuf";
import { Code, type ConnectRouter, createContextKey, type HandlerContext } from "@connectrpc/connect";
import { ifMatchHeader, reasonOf, refusal, services } from "@teamgate/api";
import { maxJsonBytes } from "@teamgate/org-file";
import { Authenticator, type Principal } from "../../auth/callers/authenticate.ts";
import { browserSession } from "../../auth/callers/browser-session.ts";
import type { AnyRpc, Rpcs } from "../../kernel/declare.ts";
import { publicError } from "../../kernel/failures.ts";
import { normalizeIds, strictJson, validateRequest } from "../../kernel/request.ts";
import { UnitOfWork, type UnitOfWorkDeps } from "../../kernel/unit-of-work.ts";
import { withSlowVerdicts } from "../../model/slow-verdicts.ts";
import { isPrivate } from "../../platform/http/privacy.ts";
import type { RpcObserver } from "../../platform/telemetry/observe.ts";

export const callerAddress = createContextKey("");
const principalKey = createContextKey<Principal | undefined>(undefined);

export type Declared = readonly [DescService, Readonly<Record<string, AnyRpc | undefined>>];

/**
 * The reads by which a client finds what it is about to revoke. On the embedded database they would otherwise wait out
 * an apply, and the revocation with them.
 */
const findsTargets = /^(?:Get|List)(?:Agent|AgentKey|Member|Unit|MCPServer|MCPServerBinding)s?$/;

/** With room for the secrets, and for the escapes of a request that is JSON itself. */
const maxOrgFileRequestBytes = 1.5 * maxJsonBytes;

/** Routes every method in the services' descriptors. One that has no declaration is refused. */
export function addRpcs(
  router: ConnectRouter,
  deps: UnitOfWorkDeps,
  declared: readonly Declared[],
  observer?: RpcObserver,
): void {
  const authenticator = new Authenticator(deps.database);
  for (const [service, rpcs] of declared) {
    for (const method of service.methods) {
      const given = rpcs[method.localName];
      const rpc: AnyRpc | undefined = given && findsTargets.test(method.name) ? { ...given, lane: "view" } : given;
      const requestGate = async ({ requestHeader, values }: HandlerContext): Promise<void> => {
        if (!rpc) throw undeclared(method);
        if (rpc.audience !== "member" && !values.get(isPrivate)) throw inTheClear();
        const address = values.get(callerAddress);
        const browser = rpc.audience === "member" && browserSession(deps, requestHeader);
        const authenticated = browser
          ? authenticator.authenticateBrowser(browser, address, rpc.lane)
          : authenticator.authenticate(rpc.audience, requestHeader.get("authorization"), address, rpc.lane);
        const principal = await authenticated.catch((error: unknown) => {
          throw publicError(error, method.name, deps.logger);
        });
        values.set(principalKey, principal);
      };
      const handle = (request: Message, context: HandlerContext): Promise<Record<string, unknown>> => {
        const run = (): Promise<Record<string, unknown>> => serve(deps, authenticator, method, rpc, request, context);
        return observer ? observer.around(service.typeName, method.name, context.requestHeader, run) : run();
      };
      router.rpc(method as DescMethodUnary, handle, {
        requestGate: (context) =>
          requestGate(context).catch((error: unknown) => {
            observer?.refused(method.name, error);
            throw error;
          }),
        jsonOptions: strictJson(method.input),
        ...(method.input.field.proposal && { readMaxBytes: maxOrgFileRequestBytes }),
      });
    }
  }
}

function inTheClear(): Error {
  return refusal(
    "encryption_required",
    "The control plane sends secrets to an edge or a bridge on another host only over TLS. Start it with --tls-cert-file and --tls-key-file, or with --encrypted-network if a proxy or the network encrypts.",
  );
}

function undeclared(method: DescMethod): Error {
  return refusal("rpc_undeclared", `${method.name} does not declare who may call it, so nobody may.`);
}

async function serve(
  deps: UnitOfWorkDeps,
  authenticator: Authenticator,
  method: DescMethod,
  rpc: AnyRpc | undefined,
  request: Message,
  context: HandlerContext,
): Promise<Record<string, unknown>> {
  const principal = context.values.get(principalKey);
  const signal = AbortSignal.any([context.signal, deps.stopping]);
  const subjectIds = normalizeIds(method.input, request);
  const run = async (handle: () => Promise<Record<string, unknown>>): Promise<Record<string, unknown>> => {
    try {
      validateRequest(method.input, request);
      return await withSlowVerdicts(principal?.audience === "member" ? principal.orgId : "edges", signal, handle);
    } catch (error) {
      throw publicError(error, method.name, deps.logger);
    }
  };

  if (rpc?.audience === "edge" && principal?.audience === "edge") {
    return run(() => rpc.handle({ edgeTokenId: principal.edgeTokenId, signal }, request));
  }
  if (rpc?.audience === "bridge" && principal?.audience === "bridge") {
    return run(() => rpc.handle({ bridge: principal.bridge, signal }, request));
  }
  if (rpc?.audience !== "member" || principal?.audience !== "member") throw undeclared(method);

  const { tokenHash } = principal;
  const revokes = rpc.lane === "revocation";
  const lane = authenticator.laneOf(tokenHash, rpc.lane);
  const own = lane === "other" ? deps : { ...deps, database: deps.database.inLane(lane) };
  const unitOfWork = new UnitOfWork(own, { ...principal, action: method.name, subjectIds, signal });
  return run(async () => {
    if (rpc.writes) unitOfWork.expect(deps.kinds.etags.precondition(context.requestHeader.get(ifMatchHeader)));
    const reply = await rpc.handle(unitOfWork, request);
    if (revokes) authenticator.noteRevocation(tokenHash, "done");
    return deps.kinds.etags.stamp(method.output, reply);
  }).catch(async (error) => {
    if (isAudited(error.code, rpc.writes)) {
      if (revokes) authenticator.noteRevocation(tokenHash, "refused");
      await unitOfWork.refuse(reasonOf(error) ?? "", error, rpc.changesAccess).catch((failure: unknown) => {
        throw publicError(failure, method.name, deps.logger);
      });
    }
    throw error;
  });
}

// A fault is no refusal, and a token that has just gone bad names nobody.
function isAudited(code: Code, writes: boolean): boolean {
  if (code === Code.PermissionDenied) return true;
  return writes && ![Code.Internal, Code.Unavailable, Code.Unauthenticated].includes(code);
}

type ServiceName = keyof typeof services;

/** The handlers of every service. The compiler finds an RPC that has none. */
export type Handlers = { readonly [Name in ServiceName]: Rpcs<(typeof services)[Name]> };

export function declareServices(handlers: Handlers): Declared[] {
  return (Object.keys(services) as ServiceName[]).map((name) => [services[name], handlers[name]]);
}
