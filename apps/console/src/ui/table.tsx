import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { Search } from "./fields.tsx";
import { includesText, sentence } from "./format.ts";
import { Empty } from "./states.tsx";

const step = 100;

interface TableProps<Row> {
  /** What the rows are, in the plural. */
  readonly label: string;
  readonly rows: readonly Row[];
  keyOf(row: Row): string;
  /** Each column's renderer, by heading. The first column is the row's header. */
  readonly columns: Readonly<Record<string, (row: Row) => ReactNode>>;
  actions?(row: Row): ReactNode;
  /** A row's searchable text. If it is given, a long table gets a filter. */
  textOf?(row: Row): string;
  readonly empty: ReactNode;
  /** Goes around the table, to load what only the rows on the screen need. */
  around?(shown: readonly Row[], table: ReactNode): ReactNode;
  /** Fetches the next page, once every loaded row is shown. */
  readonly more?: { readonly pending: boolean; load(): void };
}

/** On a phone each row becomes a small card. */
export function Table<Row>({
  label,
  rows,
  keyOf,
  columns,
  actions,
  textOf,
  empty,
  more,
  around,
}: TableProps<Row>): ReactNode {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(step);
  if (rows.length === 0 && !more) return empty;
  const matching = textOf && search ? rows.filter((row) => includesText(textOf(row), search)) : rows;
  const hidden = matching.length - limit;
  function showMore(): void {
    if (hidden <= 0) more?.load();
    setLimit(Math.min(limit, matching.length) + step);
  }
  const shown = matching.slice(0, limit);
  const table = (
    <>
      {textOf && (rows.length > 8 || search) && (
        <div className="toolbar">
          <Search label={`Filter ${label.toLowerCase()}`} value={search} onChange={setSearch} />
        </div>
      )}
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading} scope="col">
                {sentence(heading)}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <span className="unseen">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-label={sentence(heading)}>
                  <div>{cell(row)}</div>
                </td>
              ))}
              {actions && (
                <td className="actions">
                  <div>{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {matching.length === 0 && <Empty icon={SearchX} title={more ? "Nothing matches so far" : "Nothing matches"} />}
      {(hidden > 0 || more) && (
        <div className="table-foot">
          <Button label="Show more" of={label.toLowerCase()} busy={more?.pending} onPress={showMore} />
        </div>
      )}
    </>
  );
  return around ? around(shown, table) : table;
}

export function moreOf(query: {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}): TableProps<never>["more"] {
  return query.hasNextPage ? { pending: query.isFetchingNextPage, load: () => void query.fetchNextPage() } : undefined;
}
