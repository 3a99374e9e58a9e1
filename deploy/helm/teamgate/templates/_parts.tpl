{{/* Each of these takes (dict "root" $ "part" "control"), "edge" or "bridge". */}}

{{- define "teamgate.name" -}}
{{ .root.Release.Name | trunc 44 | trimSuffix "-" }}-{{ .part }}
{{- end }}

{{- define "teamgate.port" -}}
{{ get (dict "edge" 7420 "control" 7421 "bridge" 7422) .part }}
{{- end }}

{{- define "teamgate.scheme" -}}
{{ empty (get .root.Values .part).tlsSecret | ternary "http" "https" }}
{{- end }}

{{- define "teamgate.host" -}}
{{ include "teamgate.name" . }}.{{ .root.Release.Namespace }}.svc
{{- end }}

{{- define "teamgate.url" -}}
{{ include "teamgate.scheme" . }}://{{ include "teamgate.host" . }}:{{ include "teamgate.port" . }}
{{- end }}

{{- define "teamgate.selector" -}}
app.kubernetes.io/name: teamgate
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "teamgate.metadata" -}}
name: {{ include "teamgate.name" . }}
labels:
  {{- include "teamgate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* Also takes the part's own "args", "env", "mounts" and "volumes". */}}
{{- define "teamgate.pod" -}}
{{- $all := .root.Values }}
{{- $own := get $all .part }}
{{- $scheme := include "teamgate.scheme" . | upper }}
{{- $args := concat (list .part "--public-url" ($own.publicUrl | default (include "teamgate.url" .))) .args }}
{{- $isBridge := eq .part "bridge" }}
{{- $hasMetrics := and $all.metrics.enabled (not $isBridge) }}
{{- $nests := and $isBridge $own.sandbox }}
{{- $mounts := append .mounts (dict "name" "data" "mountPath" "/var/lib/teamgate") }}
{{- $volumes := .volumes }}
{{- if not $isBridge }}
{{- $args = concat $args (list "--shutdown-delay-ms" (mul $all.shutdownDelaySeconds 1000 | toString)) }}
{{- range $all.allowNetworks }}
{{- $args = concat $args (list "--allow-network" .) }}
{{- end }}
{{- range $all.trustedProxies }}
{{- $args = concat $args (list "--trusted-proxy" .) }}
{{- end }}
{{- end }}
{{- if $all.encryptedNetwork }}
{{- $args = append $args "--encrypted-network" }}
{{- end }}
{{- if $hasMetrics }}
{{- $args = concat $args (list "--metrics-host" "0.0.0.0" "--metrics-port" (toString $all.metrics.port)) }}
{{- end }}
{{- with $own.tlsSecret }}
{{- $args = concat $args (list "--tls-cert-file" "/etc/teamgate/tls/tls.crt" "--tls-key-file" "/etc/teamgate/tls/tls.key") }}
{{- $mounts = append $mounts (dict "name" "tls" "mountPath" "/etc/teamgate/tls" "readOnly" true) }}
{{- $volumes = append $volumes (dict "name" "tls" "secret" (dict "secretName" .)) }}
{{- end -}}
metadata:
  labels:
    {{- include "teamgate.selector" . | nindent 4 }}
  annotations:
    {{- toYaml $own.podAnnotations | nindent 4 }}
spec:
  automountServiceAccountToken: false
  # A Service named teamgate would otherwise set TEAMGATE_PORT.
  enableServiceLinks: false
  # The delay, then running calls, then the rest of the audit spool.
  terminationGracePeriodSeconds: {{ add $all.shutdownDelaySeconds 40 }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    {{- if $nests }}
    # The default profiles forbid the namespaces and mounts of a sandbox.
    seccompProfile: { type: Unconfined }
    appArmorProfile: { type: Unconfined }
  hostUsers: false
    {{- else }}
    seccompProfile: { type: RuntimeDefault }
    {{- end }}
  imagePullSecrets: {{ toJson $all.image.pullSecrets }}
  nodeSelector: {{ toJson $own.nodeSelector }}
  tolerations: {{ toJson $own.tolerations }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "teamgate.selector" . | nindent 10 }}
  containers:
    - name: {{ .part }}
      image: "{{ required "Set image.repository to where you pushed the Dockerfile's image." $all.image.repository }}:{{ $all.image.tag | default .root.Chart.AppVersion }}"
      args:
        {{- concat $args $own.extraArgs | toStrings | toYaml | nindent 8 }}
      env:
        {{- concat .env $own.extraEnv | toYaml | nindent 8 }}
      ports:
        - { name: main, containerPort: {{ include "teamgate.port" . }} }
        {{- if $hasMetrics }}
        - { name: metrics, containerPort: {{ $all.metrics.port }} }
        {{- end }}
      # Migrations run before the port opens.
      startupProbe:
        httpGet: { path: /livez, port: main, scheme: {{ $scheme }} }
        periodSeconds: 2
        failureThreshold: 300
      livenessProbe:
        httpGet: { path: /livez, port: main, scheme: {{ $scheme }} }
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /readyz, port: main, scheme: {{ $scheme }} }
        periodSeconds: 2
        timeoutSeconds: 3
        failureThreshold: 2
      resources: {{ toJson $own.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
        {{- if $nests }}
        procMount: Unmasked
        {{- end }}
      volumeMounts:
        {{- concat $mounts $own.extraVolumeMounts | toYaml | nindent 8 }}
  volumes:
    {{- concat $volumes $own.extraVolumes | default list | toYaml | nindent 4 }}
{{- end }}

{{/* Takes (list VARIABLE SECRET KEY). */}}
{{- define "teamgate.secretVariable" -}}
name: {{ index . 0 }}
valueFrom:
  secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 }} }
{{- end }}
