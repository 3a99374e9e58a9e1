// What only some records have. A new key needs no migration and no new spool format, and the hash of a record without
// it stays as it is. A control plane stores and exports the keys that it does not know. Values are JSON.

/** Details of one call. They are stored with each record that has them. */
export interface CallDetails {
  readonly [key: string]: unknown;
}

/** Details that many calls of a caller have in common. They are stored once for those. */
export interface CallerDetails {
  readonly [key: string]: unknown;
}
