import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import type { Actor } from "@teamgate/api";
import { visible } from "@teamgate/wording";
import type { ReactNode } from "react";

/** Shows untrusted text, such as a server's or an agent's, with invisible characters made visible. */
export function Untrusted({ children, mono }: { children: string; mono?: boolean }): ReactNode {
  return <bdi className={mono ? "mono" : undefined}>{visible(children)}</bdi>;
}

const minutes = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const seconds = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

export function Time({ at, exact }: { at: Timestamp | undefined; exact?: boolean }): ReactNode {
  if (!at) return null;
  const date = timestampDate(at);
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {(exact ? seconds : minutes).format(date)}
    </time>
  );
}

export function Byline({
  verb,
  by,
  at,
}: {
  verb: string;
  by: Actor | undefined;
  at: Timestamp | undefined;
}): ReactNode {
  return (
    <small>
      {verb} by <bdi>{by?.name}</bdi>, <Time at={at} />
    </small>
  );
}

/** Monospaced text as a value for `Facts`. Empty text stays empty, so that `Facts` leaves it out. */
export function mono(text = ""): ReactNode {
  return text && <Untrusted mono>{text}</Untrusted>;
}

/** Untrusted lines, such as a program's output. */
export function MonoLines({ lines }: { lines: readonly string[] }): ReactNode {
  return lines.map((line, index) => <div key={index}>{mono(line)}</div>);
}

/** A list of labelled values. Empty values are left out. */
export function Facts({ of }: { of: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
