import { useSearchParams } from "wouter";

export interface Params {
  get(name: string): string;
  /** An empty value removes the parameter. */
  set(changes: Readonly<Record<string, string>>): void;
}

/** A page's filters and open panels live in its URL, so that any view can be linked to. */
export function useParams(): Params {
  const [params, setParams] = useSearchParams();
  return {
    get: (name) => params.get(name) ?? "",
    set(changes) {
      const next = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      setParams(next, { replace: true });
    },
  };
}
