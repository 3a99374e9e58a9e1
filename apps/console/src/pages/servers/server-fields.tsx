import { AuthMode, ClientAuth, GrantType, type MCPServer, Transport } from "@teamgate/api";
import type { ReactNode } from "react";
import { authModes, grantTypes } from "../../parts/looks.ts";
import { useEdited } from "../../ui/edited.tsx";
import { Choice, Field, optionsOf, Select } from "../../ui/fields.tsx";
import type { Values } from "../../ui/form.tsx";
import {
  editedHeaders,
  type HeaderEdits,
  HeaderFields,
  type HeaderSettings,
  headerSettings,
} from "./header-fields.tsx";
import { DocumentFields } from "./openapi-fields.tsx";

type Settings = Pick<MCPServer, "name" | "url" | "description" | "authMode" | "bearerHeader"> & {
  readonly oauth?: Omit<NonNullable<MCPServer["oauth"]>, "$typeName" | "$unknown">;
};

const kinds = [
  { value: Transport.STREAMABLE_HTTP, label: "An MCP server" },
  { value: Transport.OPENAPI, label: "A REST API" },
];

const urlLooks = {
  mcp: {
    label: "URL",
    placeholder: "https://mcp.example.com/mcp",
    help: "Streamable HTTP. Run a stdio or SSE server behind teamgate bridge.",
  },
  rest: {
    label: "Base URL",
    placeholder: "https://api.example.com/v1",
    help: "Each operation's path follows it. The servers that the document names are never called.",
  },
};

function usesOAuth(authMode: number): boolean {
  return authMode === AuthMode.OAUTH2 || authMode === AuthMode.XAA;
}

export function serverSettings(values: Values): Settings & HeaderSettings {
  const authMode = values.choice<AuthMode>("authMode");
  const oauth = {
    tokenUrl: values.text("tokenUrl"),
    grantType: values.choice<GrantType>("grantType"),
    issuer: values.text("issuer"),
    audience: values.text("audience"),
    scopes: values.text("scopes").split(/\s+/).filter(Boolean),
    clientAuth: ClientAuth.UNSPECIFIED,
    authorizationParams: values
      .text("authorizationParams")
      .split(/\s+(?=[\w.:-]+=)/)
      .filter(Boolean),
  };
  return {
    name: values.text("name"),
    url: values.text("url"),
    description: values.text("description"),
    authMode,
    bearerHeader: values.text("bearerHeader"),
    ...headerSettings(values),
    oauth: usesOAuth(authMode) ? oauth : undefined,
  };
}

/** OAuth settings are replaced as a whole, so those that were not edited are sent as they are stored. */
function editedOAuth(values: Values, { oauth: before }: MCPServer): Settings["oauth"] {
  const { oauth } = serverSettings(values);
  if (!oauth || !before) return oauth;
  if (values.edited("authMode", "grantType")) return { ...oauth, clientAuth: before.clientAuth };
  const edits = Object.entries(oauth).filter(([name]) => values.edited(name));
  return edits.length > 0 ? { ...before, ...Object.fromEntries(edits) } : undefined;
}

export function editedServerSettings(values: Values, before: MCPServer): Partial<Settings> & HeaderEdits {
  return {
    name: values.editedText("name"),
    url: values.editedText("url"),
    description: values.editedText("description"),
    authMode: values.editedChoice<AuthMode>("authMode"),
    bearerHeader: values.editedText("bearerHeader"),
    ...editedHeaders(values),
    oauth: editedOAuth(values, before),
  };
}

export function ServerFields({ server }: { server?: MCPServer }): ReactNode {
  const [storedMode, storedGrant] = [
    server?.authMode ?? AuthMode.BEARER,
    server?.oauth?.grantType || GrantType.TOKEN_EXCHANGE,
  ];
  const [authMode, setAuthMode] = useEdited<number>(storedMode);
  const [grantType, setGrantType] = useEdited<number>(storedGrant);
  const [transport, setTransport] = useEdited<number>(server?.transport ?? Transport.STREAMABLE_HTTP);
  const isRest = transport === Transport.OPENAPI;
  const byCode = authMode === AuthMode.OAUTH2 && grantType === GrantType.AUTHORIZATION_CODE;
  const oauth = server?.oauth;
  return (
    <>
      <Field
        label="Name"
        name="name"
        defaultValue={server?.name}
        placeholder="github"
        help="Lower-case letters, digits and hyphens. Agents see its tools as name__tool."
        isRequired
        mono
        autoFocus
      />
      {!server && (
        <Choice
          label="Kind"
          name="transport"
          options={kinds}
          value={transport}
          defaultValue={Transport.STREAMABLE_HTTP}
          onChange={(value) => setTransport(Number(value))}
          compact
        />
      )}
      <Field {...urlLooks[isRest ? "rest" : "mcp"]} name="url" type="url" defaultValue={server?.url} isRequired mono />
      {!server && isRest && <DocumentFields />}
      <Field label="Description (optional)" name="description" defaultValue={server?.description} />
      <Choice
        label="Authentication"
        name="authMode"
        options={optionsOf(authModes)}
        defaultValue={storedMode}
        value={authMode}
        onChange={(value) => setAuthMode(Number(value))}
      />
      {authMode === AuthMode.BEARER && (
        <Field
          label="Header (optional)"
          name="bearerHeader"
          defaultValue={server?.bearerHeader}
          help="Such as X-API-Key. Leave it empty for Authorization: Bearer."
          mono
        />
      )}
      {authMode === AuthMode.OAUTH2 && (
        <Select
          label="Grant"
          name="grantType"
          options={optionsOf(grantTypes)}
          defaultValue={storedGrant}
          value={grantType}
          onChange={(value) => setGrantType(Number(value))}
        />
      )}
      {usesOAuth(authMode) && (
        <>
          <Field
            label={byCode ? "Token endpoint (optional)" : "Token endpoint"}
            name="tokenUrl"
            type="url"
            defaultValue={oauth?.tokenUrl}
            isRequired={!byCode}
            mono
          />
          <div className="pair">
            <Field
              label="Scopes (optional)"
              name="scopes"
              defaultValue={oauth?.scopes.join(" ")}
              help="With spaces between them."
              mono
            />
            {byCode || authMode === AuthMode.XAA ? (
              <Field key="issuer" label="Issuer (optional)" name="issuer" defaultValue={oauth?.issuer} mono />
            ) : (
              <Field key="audience" label="Audience (optional)" name="audience" defaultValue={oauth?.audience} mono />
            )}
          </div>
          {byCode && (
            <Field
              label="Authorization parameters (optional)"
              name="authorizationParams"
              defaultValue={oauth?.authorizationParams.join(" ")}
              help="Each as name=value, with spaces between them. An empty value takes a default away."
              mono
            />
          )}
        </>
      )}
      <HeaderFields server={server} withSecrets={authMode === AuthMode.BEARER} />
    </>
  );
}
