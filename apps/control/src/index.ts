export { type BackupSummary, backUp } from "./backup/backup.ts";
export { restore } from "./backup/restore.ts";
export { type Control, type ControlOptions, startControl } from "./control.ts";
export { type ControlSettings, defaultControlSettings } from "./plane.ts";
export { type Recovery, type RecoveryOptions, recoverAdmin } from "./setup/recover.ts";
export { addRootKey } from "./vault/keyring.ts";
