import { ApprovalStatus } from "@teamgate/api";
import { optional } from "../command/parameters.ts";
import { anyText, enumChoice } from "../command/values.ts";

export const note = optional(anyText, "Why, for the record");
export const statusFilter = optional(enumChoice("status", ApprovalStatus), "Only those that are");
