import {
  AuthMode,
  GrantType,
  type MCPServer,
  type MCPServerBinding,
  type MCPServerCredential,
  MCPServerService,
  type NamedSecret,
  SecretPlace,
} from "@teamgate/api";
import { ExternalLink, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { useList } from "../api/lists.ts";
import { useViewer } from "../api/viewer.ts";
import { Action, DeleteAction, mustNotExist } from "../ui/dialogs.tsx";
import { Field } from "../ui/fields.tsx";
import { Notice } from "../ui/states.tsx";
import { Byline, Untrusted } from "../ui/text.tsx";

type CredentialScope = { case: "unitId" | "agentId"; value: string } | { case: "orgFallback"; value: true };

interface CredentialProps {
  readonly server: MCPServer;
  readonly scope: CredentialScope;
  /**
   * The binding of a team's secret. Its etag guards the write, since the API names only the team, whose binding could
   * be replaced meanwhile.
   */
  readonly binding?: MCPServerBinding;
  /** The name of the secret's owner, such as the team's path. */
  readonly owner: string;
  readonly credential: MCPServerCredential | undefined;
  /** Who will be able to use the secret. */
  readonly users: ReactNode;
}

export const secretField = {
  name: "secret",
  type: "password",
  // This keeps a browser from filling in a saved password.
  autoComplete: "new-password",
  help: "Write-only: nobody can read it back, not even an admin.",
  isRequired: true,
  mono: true,
} as const;

export function CredentialState({ credential }: Pick<CredentialProps, "credential">): ReactNode {
  const catalogs = useList(
    MCPServerService.method.listMCPServerCatalogs,
    useViewer().oversees && credential !== undefined && { serverId: credential.serverId },
    (page) => page.catalogs,
  );
  if (!credential) return <span className="soft">Not set</span>;
  const failed = catalogs.data?.find(({ credentialId, error }) => credentialId === credential.id && error);
  const problem = credential.problem || (failed && `Its last discovery failed: ${failed.error}`);
  return (
    <div className="lines">
      <span>Set, version {credential.version}</span>
      <Byline verb="Stored" by={credential.setBy} at={credential.setAt} />
      {problem && (
        <Notice tone="warn">
          <Untrusted>{problem}</Untrusted>
        </Notice>
      )}
    </div>
  );
}

export function connects(server: MCPServer): boolean {
  return server.authMode === AuthMode.OAUTH2 && server.oauth?.grantType === GrantType.AUTHORIZATION_CODE;
}

export function CredentialActions(props: CredentialProps): ReactNode {
  const { server, scope, binding, owner, credential } = props;
  const of = `of ${owner} for ${server.name}`;
  return (
    <>
      {connects(server) ? <Connect {...props} /> : <SetSecret {...props} />}
      {credential && (
        <DeleteAction
          label="Delete the secret"
          of={of}
          title={`Delete the secret ${of}?`}
          about={[binding, credential]}
          effect="It cannot be brought back. Calls that used it present the next credential that their binding accepts, or are denied."
          run={() =>
            api.servers.deleteMCPServerCredential({ serverId: server.id, scope }).then(() => "Deleted the secret")
          }
        />
      )}
    </>
  );
}

function placeOf({ place, key }: NamedSecret): string {
  if (place === SecretPlace.BEARER) return "as the bearer token";
  if (place === SecretPlace.VARIABLE) return "to the bridge, for a variable of the server's process";
  return `in the ${place === SecretPlace.HEADER ? "header" : "query parameter"} ${key}`;
}

function SetSecret({ server, scope, binding, owner, credential, users }: CredentialProps): ReactNode {
  const bearer = server.authMode === AuthMode.BEARER;
  const { namedSecrets } = server;
  const label = credential ? "Replace the secret" : "Set the secret";
  const of = `of ${owner} for ${server.name}`;
  return (
    <Action
      label={label}
      of={of}
      icon={KeyRound}
      title={`${label} ${of}`}
      submit="Store the secret"
      about={[server, binding, credential ?? mustNotExist]}
      effect={
        <>
          It is stored encrypted, and sent only to{" "}
          <Untrusted mono>{bearer ? server.url : (server.oauth?.tokenUrl ?? "")}</Untrusted>.
        </>
      }
      run={async (values) => {
        const value = values.text("secret");
        const secret = bearer
          ? ({ case: "bearerToken", value } as const)
          : ({ case: "oauthClient", value: { clientId: values.text("clientId"), clientSecret: value } } as const);
        const named = namedSecrets.map(({ name }) => [name, values.text(`value.${name}`)]);
        await api.servers.setMCPServerCredential({
          serverId: server.id,
          scope,
          ...(named.length > 0 ? { values: Object.fromEntries(named) } : { secret }),
        });
        return "Stored the secret";
      }}
    >
      {!bearer && <Field label="Client ID" name="clientId" isRequired mono autoFocus />}
      {namedSecrets.length === 0 && (
        <Field label={bearer ? "Token" : "Client secret"} {...secretField} autoFocus={bearer} />
      )}
      {namedSecrets.map((secret, index) => (
        <Field
          key={secret.name}
          {...secretField}
          label={secret.name}
          name={`value.${secret.name}`}
          help={`Sent ${placeOf(secret)}. ${secretField.help}`}
          autoFocus={index === 0}
        />
      ))}
      <Users>{users}</Users>
    </Action>
  );
}

function Connect({ server, scope, binding, owner, credential, users }: CredentialProps): ReactNode {
  if (scope.case === "orgFallback") return null;
  return (
    <Action
      label={credential ? "Connect again" : "Connect an account"}
      of={`of ${owner} to ${server.name}`}
      icon={ExternalLink}
      submit="Continue"
      about={[server, binding, credential]}
      title={`Connect ${owner} to ${server.name}`}
      effect={`You will sign in at ${server.name}'s authorization server. The next page says which calls will act as the account that you use there.`}
      run={async () => {
        location.assign((await api.servers.connectMCPServer({ serverId: server.id, scope })).url);
        return undefined;
      }}
    >
      <Users>{users}</Users>
    </Action>
  );
}

function Users({ children }: { children: ReactNode }): ReactNode {
  return (
    <Notice tone="info">
      <div className="lines">
        <strong>Who will be able to use it</strong>
        {children}
      </div>
    </Notice>
  );
}
