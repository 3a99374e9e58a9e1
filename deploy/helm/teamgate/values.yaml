# No secret is ever a value: each is the name of a Secret in the release's namespace.

image:
  # Required. No image is published, so build the Dockerfile and push it to a registry of yours.
  repository: ""
  # The chart's appVersion by default.
  tag: ""
  pullSecrets: []

# State that a service mesh or the network encrypts traffic between pods. Without it, control.tlsSecret is required.
encryptedNetwork: false
# Private networks in which upstream servers may be, as CIDRs.
allowNetworks: []
# Where the Ingress or load balancers are, whose X-Forwarded-For names the caller, as CIDRs.
trustedProxies: []
# How long a pod goes on serving after SIGTERM, while load balancers take it out.
shutdownDelaySeconds: 10
# Prometheus metrics, on a port of each pod that no Service exposes.
metrics:
  enabled: false
  port: 7423

control:
  replicas: 2
  # Required. Its key `url` is postgres://USER:PASSWORD@HOST/DATABASE.
  databaseSecret: ""
  # Required. Its key `root.key` holds the vault's root keys, one a line.
  rootKeySecret: ""
  # Of type kubernetes.io/tls, and valid for RELEASE-control.NAMESPACE.svc.
  tlsSecret: ""
  # Its key `ca.crt` is the authority that edges trust for that certificate. It may be the same Secret.
  caSecret: ""
  # The Service's URL by default.
  publicUrl: ""
  service: { type: ClusterIP, annotations: {} }
  resources:
    requests: { cpu: 250m, memory: 256Mi }
  # More flags and variables, such as OTEL_EXPORTER_OTLP_ENDPOINT.
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

edge:
  replicas: 3
  # Required. Its key `token` is an edge token. Edges wait for it, so it can be made once the control plane runs.
  tokenSecret: ""
  # Required for more than one edge. Its key `url` is redis://… or rediss://….
  redisSecret: ""
  # Of type kubernetes.io/tls. Leave it out if a load balancer ends TLS.
  tlsSecret: ""
  # The Service's URL by default.
  publicUrl: ""
  # Holds audit records until a control plane has them and, for an edge without Redis, sessions and the counts of
  # budgets. Without persistence, those go with a deleted pod.
  spool:
    persistent: true
    size: 2Gi
    storageClass: ""
  service: { type: ClusterIP, annotations: {} }
  resources:
    requests: { cpu: 500m, memory: 512Mi }
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# Runs stdio servers. See docs/reference/bridge.md.
bridge:
  enabled: false
  # Required. Its key `bridge.json` is the bridge's file.
  configSecret: ""
  # Required. Its key `token` is from `teamgate edge-token create NAME --bridge`.
  tokenSecret: ""
  # Of type kubernetes.io/tls, and valid for RELEASE-bridge.NAMESPACE.svc. For a private authority, give control planes
  # and edges --ca-file.
  tlsSecret: ""
  # Lets the pod make sandboxes: it gets a user namespace (Kubernetes 1.33), and no seccomp or AppArmor profile. With
  # false, the file must say "sandbox": false, and then its servers can read each other's secrets.
  sandbox: true
  # The Service's URL by default.
  publicUrl: ""
  service: { type: ClusterIP, annotations: {} }
  resources:
    requests: { cpu: 250m, memory: 1Gi }
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
