import { setTimeout } from "node:timers/promises";
import type { DescService } from "@bufbuild/protobuf";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { Health, HealthCheckResponse_ServingStatus as Status } from "./gen/grpc/health/v1/health_pb.ts";

const PROBE_INTERVAL_MS = 500;

/**
 * Adds gRPC health checking (https://github.com/grpc/grpc/blob/master/doc/health-checking.md). Probes carry no token,
 * so the router's interceptors do not apply, and callers share each answer of `isServing` for a moment.
 */
export function addHealth(router: ConnectRouter, isServing: () => Promise<boolean>, services: DescService[]): void {
  // The empty name stands for the whole server.
  const names = ["", ...services.map((service) => service.typeName)];

  let recent: Promise<Status> | undefined;
  function probe(): Promise<Status> {
    recent ??= isServing()
      .catch(() => false)
      .then((serving) => {
        void setTimeout(PROBE_INTERVAL_MS, undefined, { ref: false }).then(() => {
          recent = undefined;
        });
        return serving ? Status.SERVING : Status.NOT_SERVING;
      });
    return recent;
  }

  router.service(
    Health,
    {
      async check({ service }) {
        if (!names.includes(service)) throw new ConnectError("unknown service", Code.NotFound);
        return { status: await probe() };
      },
      async list() {
        const status = await probe();
        return { statuses: Object.fromEntries(names.map((name) => [name, { status }])) };
      },
      async *watch({ service }, { signal }) {
        let sent: Status | undefined;
        for (;;) {
          const status = names.includes(service) ? await probe() : Status.SERVICE_UNKNOWN;
          if (status !== sent) yield { status };
          sent = status;
          await setTimeout(PROBE_INTERVAL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
        }
      },
    },
    { interceptors: [], readMaxBytes: 4096 },
  );
}
