// Finds the files that a command needs in order to run.
import { accessSync, closeSync, constants, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";

/** The parts of an installation, such as nvm's or a virtual environment. `share` and `etc` may hold a user's data. */
const installationParts = ["bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg"];
const projectFiles = ["package.json", "pyproject.toml"];
const script = /\.([cm]?[jt]s|py)$/;
const relativeImport = /\b(?:from|import|require)[ (]{0,3}["'](\.\.?\/[^"'\n\0]{1,200})["']/g;
const importEndings = ["", ".js", ".json", ".ts", "/index.js"];
const pythonImport = /^[ \t]*(?:from +\.?([\w.]+) +import\b|import +([\w., ]+))/gm;
const projectFlag = /^--(directory|project|from)$/;
const maxInterpreters = 4;
const maxImports = 200;
const maxScriptBytes = 2 ** 20;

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
    const [, name]: string[] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(startOf(next, 256)) ?? [];
    next = name && findProgram(name, searchPath);
    if (next) programs.push(next);
  }
  return programs;
}

/** Empty for a file that cannot be read, as a program need not be. */
function startOf(file: string, bytes: number): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString("utf8", 0, readSync(descriptor, buffer));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A program's file, with the installation or the project that it is a part of. */
export function filesOfProgram(program: string, home: string): string[] {
  return [program, realpathSync(program)].flatMap((file) => {
    const prefix = dirname(dirname(file));
    const isInstalled = basename(dirname(file)) === "bin" && !isWithin(home, prefix);
    const installation = isInstalled ? installationParts.map((part) => join(prefix, part)) : [];
    return [...withImports(file), ...installation.filter(existsSync), ...projectOf(file, home)];
  });
}

/** The existing paths that arguments name, also as `--flag=PATH` or `-m MODULE`. Relative ones count only with `cwd`. */
export function pathsNamed(args: readonly string[], cwd: string | undefined): string[] {
  const words = args.flatMap((arg, index) =>
    args[index - 1] === "-m" ? filesOfModule(arg) : arg.replace(/^--[\w-]+=/, ""),
  );
  const paths = words.filter((word) => isAbsolute(word) || (cwd && word)).map((word) => resolve(cwd ?? sep, word));
  return paths.filter(existsSync);
}

export function isScript(path: string): boolean {
  return script.test(path);
}

/** The paths that a command's arguments name, each script with its project and what it imports. */
export function filesOfArguments(args: readonly string[], cwd: string | undefined, home: string): string[] {
  return pathsNamed(args, cwd).flatMap((path) => [
    ...withImports(path),
    ...[path, realpathSync(path)].flatMap((file) => projectOf(file, home)),
  ]);
}

/** The programs, scripts and projects that a command runs. Whoever can write to a folder above one chooses what runs. */
export function codeOf(
  { command, args, cwd }: { readonly command: string; readonly args: readonly string[]; readonly cwd?: string },
  searchPath: string,
): string[] {
  const program = findProgram(command, searchPath, cwd);
  const scripts = pathsNamed(args, cwd).filter(isScript);
  const name = basename(command);
  const modules = args.flatMap((arg, index) => {
    const flag = args[index - 1] ?? "";
    if (flag === "-m") return pathsNamed([flag, arg], cwd);
    const isProject = /^uvx?$/.test(name) && projectFlag.test(arg.startsWith("--") ? (arg.split("=")[0] ?? "") : flag);
    return isProject || (name === "node" && index === 0) ? pathsNamed([arg], cwd) : [];
  });
  return [...(program ? withInterpreters(program, searchPath) : []), ...scripts, ...modules].flatMap(withImports);
}

/** The first of `code`, or else of Teamgate's own, that lies in this folder. */
export function codeWithin(folder: string, code: readonly string[]): string | undefined {
  const source = realPath(folder);
  // A link can be replaced as well as what it leads to.
  const placesOf = (file: string): string[] => [join(realPath(dirname(file)), basename(file)), realPath(file)];
  return [...code, process.execPath, import.meta.dirname].find((it) => placesOf(it).some((at) => isWithin(at, source)));
}

function filesOfModule(name: string): string[] {
  const [top = ""] = name.trim().split(/[.\s]/);
  return top ? [top, `${top}.py`] : [];
}

/** A script and the files in or below its folder that it imports. The folder's other files may be anything. */
function withImports(file: string): string[] {
  const files = new Set([file]);
  const root = dirname(realpathSync(file));
  // A Set's iteration visits what is added to it.
  for (const each of files) {
    if (!isScript(each) || each.includes(`${sep}node_modules${sep}`) || files.size > maxImports) continue;
    const [text, folder] = [startOf(each, maxScriptBytes), dirname(realpathSync(each))];
    const names = each.endsWith(".py")
      ? [...text.matchAll(pythonImport)].flatMap(([, from, list = ""]) =>
          (from ?? list).split(",").flatMap(filesOfModule),
        )
      : [...text.matchAll(relativeImport)].flatMap(([, name]) => importEndings.map((ending) => name + ending));
    const paths = names.map((name) => resolve(folder, name));
    for (const path of paths) if (path !== root && existsSync(path) && isWithin(realPath(path), root)) files.add(path);
  }
  return [...files];
}

/** The nearest project around a script, and the folders from which Node.js loads packages for it. */
function projectOf(file: string, home: string): string[] {
  if (!script.test(file) && !file.includes(`${sep}node_modules${sep}`)) return [];
  const folders: string[] = [];
  for (let folder = dirname(file); !isWithin(home, folder); folder = dirname(folder)) folders.push(folder);
  const project = folders.find((folder) => projectFiles.some((name) => existsSync(join(folder, name))));
  return [...(project ? [project] : []), ...folders.map((folder) => join(folder, "node_modules")).filter(existsSync)];
}
