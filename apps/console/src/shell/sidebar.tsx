import {
  Bot,
  FileCode,
  Gauge,
  Hand,
  Inbox,
  Layers,
  LayoutDashboard,
  LogOut,
  Menu,
  Monitor,
  Moon,
  Network,
  ScanSearch,
  ScrollText,
  Server,
  ShieldAlert,
  Sun,
  Users,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { csrfToken } from "../api/client.ts";
import type { Connection } from "../api/live.ts";
import { useViewer } from "../api/viewer.ts";
import { useInbox } from "../pages/approvals/inbox.ts";
import { usePendingCalls } from "../pages/held-calls/pending-calls.ts";
import { Button } from "../ui/button.tsx";
import logo from "./logo.svg";
import { applyTheme, savedTheme, themes } from "./theme.ts";

const themeIcons = { system: Monitor, light: Sun, dark: Moon } as const;

export function Sidebar({ connection, onSkip }: { connection: Connection; onSkip(): void }): ReactNode {
  const viewer = useViewer();
  const [path] = useLocation();
  const [open, setOpen] = useState(false);
  const { forViewer } = useInbox();
  const held = usePendingCalls();
  const sections = [
    { href: "/", label: "Overview", icon: LayoutDashboard, hidden: !viewer.oversees },
    { href: "/teams", label: "Teams", icon: Network },
    { href: "/servers", label: "Registry", icon: Server },
    { href: "/approvals", label: "Approvals", icon: Inbox, waiting: forViewer },
    { href: "/held-calls", label: "Held calls", icon: Hand, waiting: held.forViewer },
    { href: "/agents", label: "Agents", icon: Bot },
    { href: "/groups", label: "Groups", icon: Layers },
    { href: "/inspections", label: "Inspections", icon: ScanSearch },
    { href: "/exposure", label: "Exposure", icon: ShieldAlert, hidden: !viewer.oversees },
    { href: "/budgets", label: "Budgets", icon: Gauge },
    { href: "/members", label: "Members", icon: Users, hidden: !viewer.readsEverything },
    { href: "/code", label: "Access as code", icon: FileCode, hidden: !viewer.oversees },
    { href: "/audit", label: "Audit log", icon: ScrollText, hidden: !viewer.oversees },
  ].filter(({ hidden }) => !hidden);
  const role = viewer.isAdmin
    ? "Admin"
    : viewer.readsEverything
      ? "Auditor"
      : viewer.managesSome
        ? "Manager"
        : "Member";

  return (
    <header className="sidebar" data-open={open}>
      <button type="button" className="button skip" onClick={onSkip}>
        Skip to the page
      </button>
      <div className="brand">
        <img src={logo} alt="" width={28} height={28} />
        <div>
          <strong>Teamgate</strong>
          <small>{viewer.org.name}</small>
        </div>
        <Button label="Menu" icon={Menu} iconOnly variant="quiet" aria-expanded={open} onPress={() => setOpen(!open)} />
      </div>
      <nav aria-label="Sections">
        {sections.map(({ href, label, icon: Icon, waiting = 0 }) => (
          <Link
            key={href}
            href={href}
            aria-current={`/${path.split("/")[1]}` === href ? "page" : undefined}
            onClick={() => setOpen(false)}
          >
            <Icon />
            {label}
            {waiting > 0 && (
              <span className="counter">
                {waiting}
                <span className="unseen"> waiting</span>
              </span>
            )}
          </Link>
        ))}
      </nav>
      <small className={`pulse ${connection === "live" ? "good" : "warn"}`}>
        {connection === "live" ? "Updating live" : "Not updating"}
      </small>
      <div className="account">
        <Link href={`/members/${viewer.member.id}`} onClick={() => setOpen(false)}>
          <strong>{viewer.member.name}</strong>
          <small>{role}</small>
        </Link>
        <ThemeButton />
        <form method="post" action="sign-out">
          <input type="hidden" name="csrf" value={csrfToken} />
          <Button type="submit" label="Sign out" icon={LogOut} iconOnly variant="quiet" />
        </form>
      </div>
    </header>
  );
}

function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  function cycle(): void {
    const next = themes[themes.indexOf(theme) + 1] ?? themes[0];
    applyTheme(next);
    setTheme(next);
  }
  return <Button label={`Theme: ${theme}`} icon={themeIcons[theme]} iconOnly variant="quiet" onPress={cycle} />;
}
