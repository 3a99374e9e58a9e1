import type { ReactNode } from "react";
import { Link } from "wouter";
import { useViewer } from "../api/viewer.ts";

/** A team that the viewer may not open is named without a link. */
export function TeamChip({ unitId, suffix }: { unitId: string; suffix?: string }): ReactNode {
  const viewer = useViewer();
  const text = [viewer.unit(unitId)?.path, suffix].filter(Boolean).join(" · ");
  if (!viewer.reads(unitId)) return <span className="chip">{text}</span>;
  return (
    <Link href={`/teams/${unitId}`} className="chip">
      {text}
    </Link>
  );
}

export function TeamChips({ unitIds }: { unitIds: readonly string[] }): ReactNode {
  return (
    <div className="row">
      {unitIds.map((id) => (
        <TeamChip key={id} unitId={id} />
      ))}
    </div>
  );
}

export function NameLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <Link href={href} className="name">
      {children}
    </Link>
  );
}
