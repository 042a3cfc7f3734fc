// Small values in localStorage. Keys hold the site's path, so two courses on one origin stay apart.

const { pathname } = new URL(document.documentElement.dataset.root ?? "", location.href);
const PREFIX = `graph-lab ${pathname} `;

/** What the browser refused to store. It lasts until the page closes. */
const refused = new Map<string, string | null>();

export function read(key: string): string | null {
  try {
    return refused.has(key) ? (refused.get(key) ?? null) : localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Null removes the key. Returns whether the change will outlast the page. */
export function store(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    refused.delete(key);
    return true;
  } catch {
    refused.set(key, value);
    return false;
  }
}

export function keys(): string[] {
  let all: string[] = [];
  try {
    all = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    // Storage is blocked, so only the refused values exist.
  }
  return [...new Set([...all.map((key) => key.slice(PREFIX.length)), ...refused.keys()])].sort();
}

/** A value that lasts until the tab closes. `set` returns whether the browser took it. */
export function forTab<T>(key: string) {
  return {
    get(): T | undefined {
      try {
        return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "");
      } catch {
        return undefined;
      }
    },
    set(value: T | undefined): boolean {
      try {
        if (value === undefined) sessionStorage.removeItem(PREFIX + key);
        else sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}
