import { setFlagsFromString } from "node:v8";
import { PGlite, protocol } from "@electric-sql/pglite";

/** No function has this index. V8 may later optimise only what it first compiles while its filter matches. */
const noFunction = 2 ** 30;

/** PGlite for a driver that speaks the wire protocol, and so needs none of its types. */
export class LeanPGlite extends PGlite {
  /**
   * PGlite's first query would be here. This one is the first to run Postgres's grammar, and keeps V8 from ever
   * optimising that: it is a single function of 100 kB, for which the compiler takes 600 MB and a second of CPU.
   */
  override async _initArrayTypes(): Promise<void> {
    setFlagsFromString(`--wasm-tier-up-filter=${noFunction}`);
    try {
      this.execProtocolRawSync(protocol.serialize.query(""));
    } finally {
      setFlagsFromString("--wasm-tier-up-filter=-1");
    }
  }
}
