import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, Route, Switch } from "wouter";
import { useViewer } from "../api/viewer.ts";
import { AgentPage } from "../pages/agents/agent-page.tsx";
import { AgentsPage } from "../pages/agents/agents-page.tsx";
import { AgentWizard } from "../pages/agents/wizard.tsx";
import { ApprovalsPage } from "../pages/approvals/approvals-page.tsx";
import { AuditPage } from "../pages/audit/audit-page.tsx";
import { BudgetsPage } from "../pages/budgets/budgets-page.tsx";
import { CodePage } from "../pages/code/code-page.tsx";
import { ExposurePage } from "../pages/exposure/exposure-page.tsx";
import { GroupPage } from "../pages/groups/group-page.tsx";
import { GroupsPage } from "../pages/groups/groups-page.tsx";
import { HeldCallPage } from "../pages/held-calls/held-call-page.tsx";
import { HeldCallsPage } from "../pages/held-calls/held-calls-page.tsx";
import { InspectionsPage } from "../pages/inspections/inspections-page.tsx";
import { MemberPage } from "../pages/members/member-page.tsx";
import { MembersPage } from "../pages/members/members-page.tsx";
import { OverviewPage } from "../pages/overview/overview-page.tsx";
import { ServerPage } from "../pages/servers/server-page.tsx";
import { ServersPage } from "../pages/servers/servers-page.tsx";
import { TeamPage } from "../pages/team/team-page.tsx";
import { TeamsPage } from "../pages/teams/teams-page.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Page } from "../ui/layout.tsx";
import { Empty } from "../ui/states.tsx";

/** A new top-level path must also be added to the control plane's console routes. */
export function Routes(): ReactNode {
  const viewer = useViewer();
  return (
    <Switch>
      <Route path="/">{viewer.oversees ? <OverviewPage /> : <Redirect to="/teams" replace />}</Route>
      <Route path="/teams" component={TeamsPage} />
      <Route path="/teams/:id">{({ id }) => <TeamPage unitId={id} />}</Route>
      <Route path="/servers" component={ServersPage} />
      <Route path="/servers/:id">{({ id }) => <ServerPage serverId={id} />}</Route>
      <Route path="/approvals" component={ApprovalsPage} />
      <Route path="/held-calls" component={HeldCallsPage} />
      <Route path="/held-calls/:id">{({ id }) => <HeldCallPage heldCallId={id} />}</Route>
      <Route path="/agents" component={AgentsPage} />
      <Route path="/agents/new" component={AgentWizard} />
      <Route path="/agents/:id">{({ id }) => <AgentPage agentId={id} />}</Route>
      <Route path="/groups" component={GroupsPage} />
      <Route path="/groups/:id">{({ id }) => <GroupPage groupId={id} />}</Route>
      <Route path="/inspections" component={InspectionsPage} />
      <Route path="/exposure" component={ExposurePage} />
      <Route path="/budgets" component={BudgetsPage} />
      <Route path="/members" component={MembersPage} />
      <Route path="/members/:id">{({ id }) => <MemberPage memberId={id} />}</Route>
      <Route path="/code" component={CodePage} />
      <Route path="/audit" component={AuditPage} />
      <Route>
        <Page title="No such page">
          <Empty icon={Compass} title="Check the link" action={<LinkButton href="/" label="Go to the start" />} />
        </Page>
      </Route>
    </Switch>
  );
}
