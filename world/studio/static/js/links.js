// The studio's own addresses, which look like `#/village/npc/bram?with=ann`.

export function link(parts, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return `#/${parts.map(encodeURIComponent).join("/")}${search.size ? `?${search}` : ""}`;
}

export function currentPlace() {
  const [path, search] = location.hash.slice(2).split("?");
  const [world, page, id] = path.split("/").map(decodeURIComponent);
  return { world, page, id, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Keeps a choice in the address, for a reload or a colleague, without opening the page anew. */
export function remember(choices) {
  const { world, page, id, query } = currentPlace();
  history.replaceState(null, "", link([world, page, id].filter(Boolean), { ...query, ...choices }));
}

export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
