import type { ReactNode } from "react";
import { Link } from "wouter";
import { useViewer } from "../api/viewer.ts";

/** A server's limit goes on naming a team that is gone, since a limit with no teams would allow all. */
export const deletedTeam = "A deleted team";

/** A team that the viewer may not open is named without a link. */
export function TeamChip({ unitId, suffix }: { unitId: string; suffix?: string }): ReactNode {
  const viewer = useViewer();
  const unit = viewer.unit(unitId);
  const text = [unit?.path ?? deletedTeam, suffix].filter(Boolean).join(" · ");
  if (!unit || !viewer.reads(unitId)) return <span className="chip">{text}</span>;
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
