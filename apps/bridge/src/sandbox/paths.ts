// Finds the files that a command needs in order to run.
import { accessSync, closeSync, constants, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";

/** The parts of an installation, such as nvm's or a virtual environment. `share` and `etc` may hold a user's data. */
const installationParts = ["bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg"];
const projectFiles = ["package.json", "pyproject.toml"];
const script = /\.([cm]?[jt]s|py)$/;
const maxInterpreters = 4;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A path without links, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

export function findProgram(command: string, searchPath: string, cwd = "/"): string | undefined {
  const folders = command.includes(sep) ? [cwd] : searchPath.split(delimiter).filter(isAbsolute);
  return folders.map((folder) => resolve(folder, command)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A program and then its interpreters, by their `#!` lines. */
export function withInterpreters(program: string, searchPath: string): string[] {
  const programs = [program];
  for (let next: string | undefined = program; next && programs.length < maxInterpreters; ) {
    const [, name]: string[] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(startOf(next)) ?? [];
    next = name && findProgram(name, searchPath);
    if (next) programs.push(next);
  }
  return programs;
}

function startOf(file: string): string {
  const [descriptor, buffer] = [openSync(file, "r"), Buffer.alloc(256)];
  try {
    return buffer.toString("utf8", 0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

/** A program's file, with the installation or the project that it is a part of. */
export function filesOfProgram(program: string, home: string): string[] {
  return [program, realpathSync(program)].flatMap((file) => {
    const prefix = dirname(dirname(file));
    const isInstalled = basename(dirname(file)) === "bin" && !isWithin(home, prefix);
    const installation = isInstalled ? installationParts.map((part) => join(prefix, part)) : [];
    return [file, ...installation.filter(existsSync), ...projectOf(file, home)];
  });
}

/** The existing paths that a command's arguments name, each script with its project. */
export function filesOfArguments(args: readonly string[], cwd: string | undefined, home: string): string[] {
  return args.flatMap((arg) => {
    const word = arg.replace(/^--[\w-]+=/, "");
    const path = isAbsolute(word) ? resolve(word) : cwd && script.test(word) ? resolve(cwd, word) : undefined;
    if (!path || !existsSync(path)) return [];
    return [path, ...[path, realpathSync(path)].flatMap((file) => projectOf(file, home))];
  });
}

/** The nearest project around a script, and the folders from which Node.js loads packages for it. */
function projectOf(file: string, home: string): string[] {
  if (!script.test(file) && !file.includes(`${sep}node_modules${sep}`)) return [];
  const folders: string[] = [];
  for (let folder = dirname(file); !isWithin(home, folder); folder = dirname(folder)) folders.push(folder);
  const project = folders.find((folder) => projectFiles.some((name) => existsSync(join(folder, name))));
  return [...(project ? [project] : []), ...folders.map((folder) => join(folder, "node_modules")).filter(existsSync)];
}
