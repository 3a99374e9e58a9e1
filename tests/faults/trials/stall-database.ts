// Preloaded into `up`. While the file that STALL_FILE names exists, the embedded database hangs in its next sync.
import fs from "node:fs";

const { fsyncSync } = fs;
const file = process.env.STALL_FILE;

fs.fsyncSync = (fd) => {
  if (fs.existsSync(file) && new Error().stack.includes("tryFSOperation")) {
    fs.writeFileSync(`${file}.reached`, "");
    while (fs.existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  fsyncSync(fd);
};
