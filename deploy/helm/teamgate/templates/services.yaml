{{- range $part := concat (list "control" "edge") (.Values.bridge.enabled | ternary (list "bridge") list) }}
{{- $it := dict "root" $ "part" $part }}
{{- $own := get $.Values $part }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "teamgate.metadata" $it | nindent 2 }}
  annotations: {{ toJson $own.service.annotations }}
spec:
  type: {{ $own.service.type }}
  selector:
    {{- include "teamgate.selector" $it | nindent 4 }}
  ports:
    - { name: {{ include "teamgate.scheme" $it }}, port: {{ include "teamgate.port" $it }}, targetPort: main }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "teamgate.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "teamgate.selector" $it | nindent 6 }}
{{- end }}
