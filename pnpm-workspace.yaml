packages:
  - apps/*
  - bench
  - packages/*
  - tests

# ./dev does the installing, one at a time.
verifyDepsBeforeRun: false

allowBuilds:
  "@bufbuild/buf": false

# Whatever several packages use.
catalog:
  "@bufbuild/protobuf": 2.17.0
  "@bufbuild/protovalidate": 1.3.2
  "@connectrpc/connect": 2.4.1
  "@connectrpc/connect-node": 2.4.1
  "@modelcontextprotocol/client": 2.6.0
  "@modelcontextprotocol/node": 2.1.2
  "@modelcontextprotocol/sdk": 1.32.3
  "@modelcontextprotocol/server": 2.6.0
  "@types/oidc-provider": 9.16.1
  cookie: ^1.1.1
  eventsource-parser: ^4.1.4
  ioredis: 6.2.0
  jose: ^6.3.1
  lru-cache: ^11.6.8
  oidc-provider: 9.16.1
  openid-client: ^6.9.1
  p-limit: ^7.1.1
  pino: ^10.4.0
  postgres: 4.4.0
  standardwebhooks: ^1.4.2
  undici: 8.14.1
  vite: ^8.4.6
  yaml: ^2.9.1
  zod: ^4.6.7
