{{- $own := .Values.bridge }}
{{- if $own.enabled }}
{{- if not (or $own.tlsSecret .Values.encryptedNetwork) }}
{{- fail "Edges show the bridge their tickets. Set bridge.tlsSecret, or encryptedNetwork if the network encrypts." }}
{{- end }}
{{- if not .Values.allowNetworks }}
{{- fail "Edges and control planes must be allowed to reach the bridge. Add its Service's network to allowNetworks." }}
{{- end }}
{{- $it := dict "root" $ "part" "bridge" }}
{{- $args := list "--host" "0.0.0.0" "--config" "/etc/teamgate/bridge/bridge.json" }}
{{- $args = concat $args (list "--control-url" (include "teamgate.url" (dict "root" $ "part" "control"))) }}
{{- $token := required "Set bridge.tokenSecret." $own.tokenSecret }}
{{- $env := list (include "teamgate.secretVariable" (list "TEAMGATE_BRIDGE_TOKEN" $token "token") | fromYaml) }}
{{- $mounts := list (dict "name" "config" "mountPath" "/etc/teamgate/bridge" "readOnly" true) (dict "name" "tmp" "mountPath" "/tmp") }}
{{- $volumes := list (dict "name" "data" "emptyDir" dict) (dict "name" "tmp" "emptyDir" dict) }}
{{- $volumes = append $volumes (dict "name" "config" "secret" (dict "secretName" (required "Set bridge.configSecret." $own.configSecret))) }}
{{- /* For npx in an entry without a sandbox. */}}
{{- $env = append $env (dict "name" "HOME" "value" "/tmp") }}
{{- with .Values.control.caSecret }}
{{- $args = concat $args (list "--control-ca-file" "/etc/teamgate/control/ca.crt") }}
{{- $mounts = append $mounts (dict "name" "control-ca" "mountPath" "/etc/teamgate/control" "readOnly" true) }}
{{- $items := list (dict "key" "ca.crt" "path" "ca.crt") }}
{{- $volumes = append $volumes (dict "name" "control-ca" "secret" (dict "secretName" . "items" $items)) }}
{{- end }}
{{- $pod := dict "root" $ "part" "bridge" "args" $args "env" $env "mounts" $mounts "volumes" $volumes }}
# One replica, since a server's state is in its process.
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "teamgate.metadata" $it | nindent 2 }}
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels:
      {{- include "teamgate.selector" $it | nindent 6 }}
  template:
    {{- include "teamgate.pod" $pod | nindent 4 }}
{{- end }}
