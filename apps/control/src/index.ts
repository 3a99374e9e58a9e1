export { type Control, type ControlOptions, startControl } from "./app/control.ts";
export { recoverAdmin } from "./app/recover.ts";
export { type ControlSettings, defaultControlSettings } from "./kernel/settings.ts";
export { addRootKey } from "./platform/vault/keyring.ts";
export { type BackupSummary, backUp } from "./workflows/backup/backup.ts";
export { restore } from "./workflows/backup/restore.ts";
