import { AuthMode, type MCPServer } from "@teamgate/api";
import { documentLine, namedSecretLine, pickLine, plainHeaderLine } from "@teamgate/wording";
import type { ReactNode } from "react";
import { Facts, mono } from "../ui/text.tsx";
import { authModes, grantTypes, transports } from "./looks.ts";

function lines(texts: readonly string[]): ReactNode {
  return texts.length > 0 && texts.map((text) => <div key={text}>{mono(text)}</div>);
}

/** Where and how a server is reached: all that an admin approves. */
export function ServerAddress({ server }: { server: MCPServer }): ReactNode {
  const { authMode, oauth, openapi } = server;
  const grant = authMode === AuthMode.OAUTH2 && grantTypes[oauth?.grantType ?? 0]?.label;
  return (
    <Facts
      of={{
        URL: mono(server.url),
        Transport: transports[server.transport]?.label,
        Document: mono(openapi && documentLine(openapi)),
        Operations: mono(openapi && pickLine(openapi.pick)),
        Auth: [authModes[authMode]?.label, grant, server.bearerHeader].filter(Boolean).join(" · "),
        "Plain headers": lines(server.plainHeaders.map(plainHeaderLine)),
        "Named secrets": lines(server.namedSecrets.map(namedSecretLine)),
        "Token endpoint": mono(oauth?.tokenUrl),
        Issuer: mono(oauth?.issuer),
        Audience: mono(oauth?.audience),
        Scopes: mono(oauth?.scopes.join(" ")),
        Parameters: mono(oauth?.authorizationParams.join(" ")),
      }}
    />
  );
}
