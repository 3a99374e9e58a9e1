{{- $own := .Values.control }}
{{- if not (or $own.tlsSecret .Values.encryptedNetwork) }}
{{- fail "Secrets go from the control plane to the edges. Set control.tlsSecret, or encryptedNetwork if the network encrypts." }}
{{- end }}
{{- $database := required "Set control.databaseSecret." $own.databaseSecret }}
{{- $rootKey := required "Set control.rootKeySecret." $own.rootKeySecret }}
{{- $it := dict "root" $ "part" "control" }}
{{- $_ := set $it "args" list }}
{{- /* Variables, so that `kubectl exec` can run recover-admin, backup and restore. */}}
{{- $_ = set $it "env" (list
  (include "teamgate.secretVariable" (list "TEAMGATE_DATABASE_URL" $database "url") | fromYaml)
  (dict "name" "TEAMGATE_ROOT_KEY_FILE" "value" "/etc/teamgate/vault/root.key")) }}
{{- $_ = set $it "mounts" (list (dict "name" "vault" "mountPath" "/etc/teamgate/vault" "readOnly" true)) }}
{{- $_ = set $it "volumes" (list
  (dict "name" "data" "emptyDir" dict)
  (dict "name" "vault" "secret" (dict "secretName" $rootKey "items" (list (dict "key" "root.key" "path" "root.key"))))) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "teamgate.metadata" $it | nindent 2 }}
spec:
  replicas: {{ $own.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "teamgate.selector" $it | nindent 6 }}
  template:
    {{- include "teamgate.pod" $it | nindent 4 }}
