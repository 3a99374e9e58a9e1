version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD]
    breaking:
      use: [FILE]
      # Only edges call the resolver. packages/api/src/features.ts turns away a version that does not fit.
      ignore: [proto/teamgate/v1/resolver.proto]
  - path: third_party/protovalidate
    lint:
      ignore: [third_party/protovalidate]
  - path: third_party/grpc
    lint:
      ignore: [third_party/grpc]
