import { type RouteKind, routePath } from "@teamgate/api";
import { clientSetups, sdkSetup } from "@teamgate/wording";
import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "../api/viewer.ts";
import { Copyable } from "../ui/copy.tsx";
import { Details } from "../ui/dialogs.tsx";
import { Tabs } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";

interface RouteProps {
  readonly kind: RouteKind;
  readonly id: string;
  readonly name: string;
}

export function GatewayUrl({ kind, id, name }: RouteProps): ReactNode {
  const { edgeUrl } = useViewer();
  const path = routePath(kind, id);
  if (!edgeUrl) {
    return (
      <Notice tone="warn">
        No edge is running, so agents cannot connect. Once one runs, it serves <code>{path}</code>.
      </Notice>
    );
  }
  const setups = [...Object.values(clientSetups), sdkSetup].map((setup) => setup({ title: name, url: edgeUrl + path }));
  const panels = setups.map(({ client, where, text }) => [
    client,
    <>
      <p className="soft">{where}</p>
      <Copyable label={`set-up for ${client}`} text={text} />
    </>,
  ]);
  return (
    <div className="row">
      <Copyable label="gateway URL" text={edgeUrl + path} />
      <Details label="Set up a client" icon={Plug} title={`Connect a client to ${name}`}>
        <Tabs label="Clients" panels={Object.fromEntries(panels)} />
        <Notice tone="info">
          Each agent has its own API key. To act as yourself instead, leave out the Authorization header, and the client
          asks you to sign in.
        </Notice>
      </Details>
    </div>
  );
}
