// Answers an edge's look-ups: those of each org from one snapshot, which takes no lock.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { mayEnter } from "@teamgate/access";
import {
  Admission,
  type LookupAnswerSchema,
  type OwnServerSchema,
  type ResolvedRouteSchema,
  type ResolveViewsRequest,
  type ResolveViewsResponseSchema,
  type Route,
  RouteKind,
  RouteStatus,
  refusal,
} from "@teamgate/api";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { Verifier } from "../../auth/agent-tokens/verifier.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import { routeStatuses, timestamp } from "../../kernel/convert.ts";
import { required } from "../../kernel/request.ts";
import { readStamp, type Stamp } from "../../kernel/revisions.ts";
import type { AgentCatalog } from "../../model/agent-catalogs.ts";
import { loadOwnFacts, type Own } from "../../model/own-facts.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Database, Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { type Caller, type Claim, claimsOf, findCallers } from "./callers.ts";
import type { CatalogRequests } from "./catalog-requests.ts";
import type { CompiledRoute } from "./compiled-route.ts";
import type { Cohort } from "./loads.ts";
import { type PartMessages, Parts, UnreadableCredentials } from "./parts.ts";
import { type OrgState, RouteCache } from "./route-cache.ts";
import { findOrgs } from "./route-orgs.ts";

/** What answering an edge's look-ups needs. */
export interface ResolveDeps {
  readonly database: Database;
  readonly verifier: Verifier;
  readonly vault: Vault;
  readonly auditSigner: AuditSigner;
  readonly catalogRequests: CatalogRequests;
  readonly logger: Logger;
}

type Answer = MessageInitShape<typeof LookupAnswerSchema>;
type ResolvedRoute = MessageInitShape<typeof ResolvedRouteSchema>;

interface Question {
  /** Its position in the request. */
  readonly index: number;
  readonly named: Route;
  readonly hasToken: boolean;
  readonly claim: Claim;
}

interface OrgReply {
  readonly answers: { index: number; route: ResolvedRoute; answer: Answer }[];
  readonly parts?: PartMessages;
}

/** However many edges ask, look-ups leave the other connections to the rest of the work. */
const concurrentSnapshots = 3;

export class ViewResolver {
  readonly #deps: ResolveDeps;
  readonly #cache = new RouteCache();
  readonly #inTurn: ReturnType<typeof pLimit>;

  constructor(deps: ResolveDeps) {
    this.#deps = deps;
    this.#inTurn = pLimit(deps.database.hasOneConnection ? 1 : concurrentSnapshots);
  }

  async resolve(
    { lookups, knownDigests }: ResolveViewsRequest,
    signal: AbortSignal,
  ): Promise<MessageInitShape<typeof ResolveViewsResponseSchema>> {
    const named = lookups.map(({ route }) => required(route));
    const { stamp, orgIds } = await findOrgs(this.#deps.database, named);
    const claims = await claimsOf(this.#deps.verifier, lookups);
    const questions = lookups.map(
      ({ agentToken }, index) =>
        ({ index, named: named[index], hasToken: agentToken !== "", claim: claims[index] }) as Question,
    );
    const known = new Set(knownDigests);
    const replies: OrgReply[] = [];
    for (const [orgId, ofOrg] of Map.groupBy(questions, ({ index }) => orgIds[index])) {
      replies.push(orgId ? await this.#inTurn(() => this.#ofOrg(orgId, ofOrg, known, signal)) : notFound(ofOrg, stamp));
    }

    const answers: Answer[] = [];
    const positions = new Map<ResolvedRoute, number>();
    for (const { index, route, answer } of replies.flatMap((reply) => reply.answers)) {
      if (!positions.has(route)) positions.set(route, positions.size);
      answers[index] = { ...answer, route: positions.get(route) } as Answer;
    }
    return {
      answers,
      routes: [...positions.keys()],
      sharedViews: replies.flatMap(({ parts }) => parts?.sharedViews ?? []),
      members: replies.flatMap(({ parts }) => parts?.members ?? []),
      surfaces: replies.flatMap(({ parts }) => parts?.surfaces ?? []),
      detectors: replies.flatMap(({ parts }) => parts?.detectors ?? []),
    };
  }

  #ofOrg(orgId: string, questions: Question[], known: ReadonlySet<string>, signal: AbortSignal): Promise<OrgReply> {
    const { database, vault, auditSigner, catalogRequests, logger } = this.#deps;
    // Nobody waits for the answer any more.
    if (signal.aborted) throw refusal("unavailable", "The look-up was given up.");
    return database.read(orgId, async (sql) => {
      const claims = questions.map(({ claim }) => claim);
      const [state, callers] = await Promise.all([readState(sql, orgId), findCallers(sql, claims)]);
      const agents = callers.flatMap((caller) => caller?.agent ?? []);
      const own = await loadOwnFacts(sql, agents);
      const cohorts = questions.map(({ named }, at) => cohortOf(named, callers[at]));
      const unreadable = new Set<string>();
      for (;;) {
        const sheet = new Sheet(state, new Parts(known), own);
        const answers = await this.#cache.with(sql, state, cohorts, unreadable, (routes) =>
          questions.map((question, at) => ({
            index: question.index,
            ...sheet.answer(question, routes[at], callers[at]),
          })),
        );
        try {
          const parts = await sheet.parts.messages(
            sql,
            vault,
            () => auditSigner.digestKey(orgId),
            () => auditSigner.ticketKey(),
          );
          catalogRequests.add(sheet.wanted);
          return { answers, parts };
        } catch (error) {
          if (!(error instanceof UnreadableCredentials)) throw error;
          for (const failure of error.failures) {
            logger.error(failure, "a credential is unusable");
            unreadable.add(failure.credentialId);
          }
        }
      }
    });
  }
}

function notFound(questions: readonly Question[], stamp: Stamp | undefined): OrgReply {
  const route = { stamp, status: RouteStatus.NOT_FOUND };
  return { answers: questions.map(({ index }) => ({ index, route, answer: {} })) };
}

function cohortOf(named: Route, caller: Caller | undefined): Cohort {
  return { named, unitIds: named.kind === RouteKind.TEAM ? [named.id] : (caller?.agent.unitIds ?? []) };
}

async function readState(sql: Sql, orgId: string): Promise<OrgState> {
  const [stamp, [row]] = await Promise.all([
    readStamp(sql),
    sql<Columns<"org_revisions", "revision" | "wholeRevision">[]>`select revision, whole_revision from org_revisions`,
  ]);
  return { orgId, stamp, revision: BigInt(row?.revision ?? 0), wholeRevision: BigInt(row?.wholeRevision ?? 0) };
}

/** The answers about one org, as they are worked out. */
class Sheet {
  readonly parts: Parts;
  readonly wanted: AgentCatalog[] = [];
  readonly #state: OrgState;
  readonly #own: ReadonlyMap<string, Own>;
  readonly #routes = new Map<CompiledRoute, ResolvedRoute>();

  constructor(state: OrgState, parts: Parts, own: ReadonlyMap<string, Own>) {
    this.#state = state;
    this.parts = parts;
    this.#own = own;
  }

  answer(
    { hasToken, claim }: Question,
    compiled: CompiledRoute | undefined,
    caller: Caller | undefined,
  ): { route: ResolvedRoute; answer: Answer } {
    const { stamp, orgId } = this.#state;
    if (!compiled) return { route: { stamp, status: RouteStatus.NOT_FOUND }, answer: {} };
    const { gate, statusRestsOn, restsOn } = compiled;
    const route: ResolvedRoute = this.#routes.get(compiled) ?? {
      stamp,
      orgId,
      status: routeStatuses.value(gate.status),
      statusRestsOn,
    };
    this.#routes.set(compiled, route);
    if (gate.status !== "open" || !hasToken) return { route, answer: {} };
    if (!caller) {
      return {
        route,
        answer: { admission: claim === "unverifiable" ? Admission.UNVERIFIABLE : Admission.UNAUTHENTICATED },
      };
    }

    const { agent, keyId, expiresAt } = caller;
    const identity = { agentId: agent.id, keyId, expiresAt: timestamp(expiresAt) };
    route.restsOn = restsOn;
    const shared = mayEnter(compiled.route, agent) ? compiled.shared : undefined;
    if (!shared?.servers.length) return { route, answer: { admission: Admission.FORBIDDEN, agent: identity } };
    route.sharedViewDigest = shared.digest;
    const compiledOwn = compiled.ownServers(agent, this.#own.get(agent.id));
    this.parts.add(shared, compiledOwn);
    const ownServers: MessageInitShape<typeof OwnServerSchema>[] = [];
    for (const [position, server] of compiledOwn) {
      const [memberDigest, surfaceDigest] = [server.member.message.digest, server.surface.message.digest];
      const usual = shared.servers[position];
      this.wanted.push(...server.member.wanted);
      if (memberDigest === usual?.member.message.digest && surfaceDigest === usual.surface.message.digest) continue;
      ownServers.push({ position, memberDigest, surfaceDigest });
    }
    const quietSeconds = agent.quietSeconds ?? 0;
    const own = { ownServers, compact: compiled.isCompact(agent), countedAs: agent.firstId ?? "" };
    return {
      route,
      answer: {
        admission: Admission.ADMITTED,
        agent: identity,
        ...own,
        quietSeconds,
        marksOptional: agent.marksOptional ?? false,
      },
    };
  }
}
