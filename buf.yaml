version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD]
    breaking:
      use: [FILE]
  - path: third_party/protovalidate
    lint:
      ignore: [third_party/protovalidate]
  - path: third_party/grpc
    lint:
      ignore: [third_party/grpc]
