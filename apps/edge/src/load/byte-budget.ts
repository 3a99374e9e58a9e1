import type { EdgeLimits } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";

type ByteLimits = Pick<EdgeLimits, "maxOpenBytes" | "maxOpenBytesPerAgent" | "maxRequestsPerAgent">;

/** A request up to this size is counted in a pool that larger ones cannot use. */
const smallBytes = 64 * 1024;
const smallPoolPart = 1 / 8;
// Each may take only a part of what the others have left, so whoever comes next still finds room.
const orgPart = 3 / 4;
const agentPart = 1 / 2;
/** While others hold less than this part of the pool, a request of any allowed size is taken. */
const idlePart = 1 / 16;

type Pool = "small" | "large";

/** What the edge, an org or an agent holds in each pool, and in how many holdings. */
class Account {
  small = 0;
  large = 0;
  holdings = 0;
}

function join(accounts: Map<string, Account>, id: string): Account {
  let account = accounts.get(id);
  if (!account) {
    account = new Account();
    accounts.set(id, account);
  }
  account.holdings++;
  return account;
}

/** All the bytes of requests and replies that one edge holds in memory, shared between orgs and their agents. */
export class ByteBudget {
  readonly limits: ByteLimits;
  readonly all = new Account();
  readonly orgs = new Map<string, Account>();
  readonly agents = new Map<string, Account>();

  constructor(limits: ByteLimits) {
    this.limits = limits;
  }

  /** Starts to count one request, until the holding is released. Throws if the agent has its limit of them. */
  open(orgId: string, agentId: string): Holding {
    const limit = this.limits.maxRequestsPerAgent;
    if ((this.agents.get(agentId)?.holdings ?? 0) >= limit) {
      throw new Refusal("too_many_requests", `This agent has the limit of ${limit} requests and streams open.`);
    }
    return new Holding(this, orgId, agentId);
  }
}

/** One request's part of the budget. It lasts until the response has closed and the request's calls have ended. */
export class Holding {
  readonly #budget: ByteBudget;
  readonly #orgId: string;
  readonly #agentId: string;
  readonly #org: Account;
  readonly #agent: Account;
  #small = 0;
  #large = 0;
  #users = 1;

  constructor(budget: ByteBudget, orgId: string, agentId: string) {
    this.#budget = budget;
    this.#orgId = orgId;
    this.#agentId = agentId;
    this.#org = join(budget.orgs, orgId);
    this.#agent = join(budget.agents, agentId);
  }

  /** Counts more bytes, or says why they cannot be held. */
  take(bytes: number): Refusal | undefined {
    if (this.#users === 0) return undefined;
    const { all, limits } = this.#budget;
    const own = this.#small + this.#large;
    const held = this.#agent.small + this.#agent.large;
    const limit = limits.maxOpenBytesPerAgent;
    // A request that is alone has only its own limit, since waiting would not help it.
    if (held > own && held + bytes > limit) {
      return new Refusal("too_many_requests", `This agent's open requests are at the limit of ${limit} bytes.`);
    }
    const smallPool = limits.maxOpenBytes * smallPoolPart;
    const largePool = limits.maxOpenBytes - smallPool;
    if (own + bytes <= smallBytes && this.#fits("small", smallPool, bytes)) this.#add(bytes, 0);
    else if (this.#fits("large", largePool, bytes) || all.large - this.#large <= largePool * idlePart)
      this.#add(0, bytes);
    else {
      const message = `The gateway has no memory for ${bytes} more bytes of this agent just now. Try again shortly.`;
      return new Refusal("edge_busy", message, { log: { bytes, agentBytes: held, edgeBytes: all.small + all.large } });
    }
    return undefined;
  }

  /** Gives back bytes that are no longer held. */
  give(bytes: number): void {
    const large = Math.min(bytes, this.#large);
    this.#add(-Math.min(bytes - large, this.#small), -large);
  }

  /** Goes on counting until one more `release`. Returns nothing if the holding has ended. */
  keep(): this | undefined {
    if (this.#users === 0) return undefined;
    this.#users++;
    return this;
  }

  release(): void {
    if (--this.#users > 0) return;
    this.#add(-this.#small, -this.#large);
    if (--this.#agent.holdings === 0) this.#budget.agents.delete(this.#agentId);
    if (--this.#org.holdings === 0) this.#budget.orgs.delete(this.#orgId);
  }

  #fits(pool: Pool, size: number, bytes: number): boolean {
    const org = this.#org[pool];
    const agent = this.#agent[pool];
    const orgRoom = orgPart * (size - (this.#budget.all[pool] - org));
    return agent + bytes <= agentPart * (orgRoom - (org - agent));
  }

  #add(small: number, large: number): void {
    const { all } = this.#budget;
    this.#small += small;
    this.#agent.small += small;
    this.#org.small += small;
    all.small += small;
    this.#large += large;
    this.#agent.large += large;
    this.#org.large += large;
    all.large += large;
  }
}
