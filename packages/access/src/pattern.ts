/** Whether a name fits a pattern in which `*` matches any run of characters. It never backtracks. */
export function matchesPattern(pattern: string, name: string): boolean {
  // Views try every rule on every tool, and most differ in their first character.
  if (pattern[0] !== "*" && pattern[0] !== name[0]) return false;
  if (isExact(pattern)) return pattern === name;
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop() ?? "";
  if (!name.startsWith(head)) return false;
  let position = head.length;
  for (const part of parts) {
    const found = name.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return name.length - tail.length >= position && name.endsWith(tail);
}

export function isExact(pattern: string): boolean {
  return !pattern.includes("*");
}

export function isCatchAll(pattern: string): boolean {
  return /^\*+$/.test(pattern);
}
