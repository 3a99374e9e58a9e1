import {
  type Additions,
  addedSecrets,
  type CookieJar,
  type Exchange,
  explainFailure,
  type Outgoing,
  type Receiver,
  scopesOf,
  UpstreamClient,
  type UpstreamCredential,
  type UpstreamError,
  type UpstreamOptions,
  withAdditions,
} from "@teamgate/mcp";
import { type Base, baseOf } from "@teamgate/openapi/request";
import { Redactor, type Secret } from "@teamgate/secret";
import { InspectingReceiver } from "./inspecting-receiver.ts";
import type { Finding, Inspector, StreamInspection } from "./inspector.ts";
import { asOneValue, type SecretHistory } from "./known-secrets.ts";

export interface ExitOptions extends UpstreamOptions {
  readonly additions?: Additions;
  /** The values that the credential has had. Present whenever it is, as one header or as named secrets. */
  readonly history: SecretHistory | undefined;
  /** Whether the server is of the modern era, whose `requestState` the edge seals or keeps to itself. */
  readonly sealsState: boolean;
}

const noSecrets = new Redactor([]);

/**
 * The one way out of an upstream. The edge reaches servers through this alone, so every message, long result and
 * failure has been inspected before any other part of the edge sees it, and none of them has to think of secrets.
 */
export class Exit extends UpstreamClient {
  readonly #sealsState: boolean;
  readonly #credential: Pick<UpstreamCredential, "value"> | undefined;
  readonly #history: SecretHistory | undefined;
  readonly #options: ExitOptions;
  #latest: Secret | undefined;
  #base: Base | undefined;

  constructor(options: ExitOptions) {
    super({ ...options, dispatcher: withAdditions(options.dispatcher, options.additions) });
    const named = addedSecrets(options.additions);
    this.#sealsState = options.sealsState;
    this.#credential = named.length > 0 ? { value: asOneValue(named) } : options.credential;
    this.#history = options.history;
    this.#options = options;
    this.#noteValue();
  }

  /** For a kind of upstream that makes its own paths and headers. */
  get base(): Base {
    this.#base ??= baseOf(this.#options);
    return this.#base;
  }

  override send(outgoing: Outgoing, receiver: Receiver): Exchange {
    this.#history?.keep();
    const inspector = new SecretInspector(this, this.#noteValue(), outgoing.cookies);
    return super.send(outgoing, new InspectingReceiver(inspector, this.#sealsState, outgoing.id, receiver));
  }

  /** A redactor for the secrets that are known by now, and for the one that a request was sent with. */
  redactor(presented?: Secret): Redactor {
    const latest = this.#noteValue();
    return (latest && this.#history?.redactor(presented ?? latest)) ?? noSecrets;
  }

  /** Describes a failure in one line for an operator, without secrets. */
  explain(error: UpstreamError): string {
    return explainFailure(error, this.redactor());
  }

  /** The scopes that a refusal asked for, without secrets. */
  scopes(error: UpstreamError): string[] {
    return scopesOf(error, this.redactor());
  }

  #noteValue(): Secret | undefined {
    const value = this.#credential?.value;
    if (value && value !== this.#latest) this.#history?.add(value);
    this.#latest = value;
    return value;
  }
}

const passed: Finding = { kind: "pass" };
const noRedactors: readonly Redactor[] = [];

/**
 * Replaces the secrets that an exit knows, and those among a session's cookies. It asks anew for each message, as both
 * can change during a stream.
 */
class SecretInspector implements Inspector {
  readonly #exit: Exit;
  readonly #presented: Secret | undefined;
  readonly #cookies: CookieJar | undefined;
  readonly #sentCookies: Redactor | undefined;

  constructor(exit: Exit, presented: Secret | undefined, cookies: CookieJar | undefined) {
    this.#exit = exit;
    this.#presented = presented;
    this.#cookies = cookies;
    this.#sentCookies = cookies?.redactor;
  }

  inspect(text: string): Finding {
    let redacted = this.#exit.redactor(this.#presented).json(text);
    for (const redactor of this.#cookieRedactors()) redacted = redactor.json(redacted);
    return redacted === text ? passed : { kind: "replace", text: redacted };
  }

  stream(): StreamInspection {
    return this.#cookieRedactors().reduce<StreamInspection>(
      (first, redactor) => chain(first, redactor.stream()),
      this.#exit.redactor(this.#presented).stream(),
    );
  }

  #cookieRedactors(): readonly Redactor[] {
    const [sent, latest] = [this.#sentCookies, this.#cookies?.redactor];
    if (!sent || sent === latest) return latest ? [latest] : noRedactors;
    return latest ? [sent, latest] : [sent];
  }
}

function chain(first: StreamInspection, second: StreamInspection): StreamInspection {
  const pass = (chunks: Buffer[]): Buffer[] => chunks.flatMap((chunk) => second.write(chunk));
  return { write: (chunk) => pass(first.write(chunk)), end: () => [...pass(first.end()), ...second.end()] };
}
