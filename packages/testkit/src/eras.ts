export const eras = ["legacy", "modern"] as const;
export type Era = (typeof eras)[number];

/** The newest revision of each era. */
export const revisions = { legacy: "2025-11-25", modern: "2026-07-28" } as const;
