import type { Io } from "./io.ts";

const frames = "|/-\\";
const tickMs = 125;
const eraseLine = "\r\u001b[K";

interface Task {
  label: string;
  readonly startedAt: number;
  readonly quietMs: number;
}

/** One line on stderr that says what a command is waiting for. Anywhere but on a terminal it prints nothing. */
export class Progress {
  readonly #stderr: Io["stderr"] | undefined;
  /** The running tasks. The oldest is shown, since the others are its steps. */
  readonly #tasks = new Set<Task>();
  #timer: NodeJS.Timeout | undefined;
  #drawn = false;

  constructor({ env, stderr }: Io) {
    this.#stderr = stderr.isTTY && env.TERM !== "dumb" ? stderr : undefined;
  }

  /** Shows `label` until `work` ends. Work that is usually quick gives `quietMs`, within which nothing shows. */
  async during<Result>(
    label: string,
    work: (relabel: (label: string) => void) => Promise<Result>,
    quietMs = 0,
  ): Promise<Result> {
    const task: Task = { label, startedAt: performance.now(), quietMs };
    this.#tasks.add(task);
    if (this.#stderr) this.#timer ??= setInterval(() => this.#draw(), tickMs).unref();
    // Drawn at once, since an embedded database on this thread keeps timers from firing.
    this.#draw();
    try {
      return await work((next) => {
        task.label = next;
      });
    } finally {
      this.#tasks.delete(task);
      if (this.#tasks.size === 0) {
        clearInterval(this.#timer);
        this.#timer = undefined;
        this.erase();
      }
    }
  }

  /** What erases the progress line, for a thread that writes to stderr by itself. */
  get eraser(): string {
    return this.#stderr ? eraseLine : "";
  }

  /** Erases the progress line to make room for other output. */
  erase(): void {
    if (this.#drawn) this.#stderr?.write(eraseLine);
    this.#drawn = false;
  }

  #draw(): void {
    const [task] = this.#tasks;
    if (!task || !this.#stderr) return;
    const elapsedMs = performance.now() - task.startedAt;
    if (elapsedMs < task.quietMs) return;
    const seconds = elapsedMs < 1000 ? "" : ` (${Math.floor(elapsedMs / 1000)} s)`;
    const line = `${frames[Math.floor(elapsedMs / tickMs) % frames.length]} ${task.label}${seconds}`;
    // A line that wraps could not be erased.
    this.#stderr.write(eraseLine + line.slice(0, (this.#stderr.columns || 80) - 1));
    this.#drawn = true;
  }
}
