import { budgetsOver } from "@teamgate/access";
import type { BudgetService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import { type BudgetRow, budgetMessage, loadBudgets, selectBudgets } from "../../store/budgets/budgets.ts";
import { anyMember } from "../../store/roles/roles.ts";
import { scopedFilter } from "./scoped-lists.ts";

export const budgetRpcs: SomeRpcs<typeof BudgetService, "listBudgets"> = {
  listBudgets: read({
    allow: anyMember,
    async run(tx, request) {
      const { sql } = tx;
      const filter = all(sql, ...(await scopedFilter(tx, request, { load: loadBudgets, over: budgetsOver })));
      const page = await listPage<BudgetRow>(sql, request, "createdAt", sql`${selectBudgets(sql)} where ${filter}`);
      return { budgets: page.rows.map(budgetMessage), nextPageToken: page.nextPageToken };
    },
  }),
};
