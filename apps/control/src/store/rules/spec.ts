import { defaultQuietSeconds } from "@teamgate/access";
import type { RuleSpec } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import { nameOf, scopeSpec, unlessEmpty } from "../specs/specs.ts";
import type { RuleRow } from "./rules.ts";

export function ruleSpec(rule: RuleRow, names: Names): RuleSpec {
  const { condition, action, enforced } = rule;
  return {
    server: rule.serverId ? nameOf(names, rule.serverId) : "*",
    ...scopeSpec(rule, names),
    tool: rule.pattern,
    except: unlessEmpty(rule.except),
    annotations: unlessEmpty(rule.annotations),
    labels: unlessEmpty(rule.labels),
    after: unlessEmpty(rule.after),
    quiet_seconds: [0, defaultQuietSeconds].includes(rule.quietSeconds) ? undefined : rule.quietSeconds,
    condition,
    action,
    enforced,
    monitor: rule.monitor || undefined,
    message: rule.message || undefined,
  };
}
