// What the browser keeps for a world, so that leaving a page loses nothing.

function kept(storage, parts) {
  const name = `townsfolk.${JSON.stringify(parts)}`;
  return {
    get: () => JSON.parse(storage.getItem(name)),
    set: (value) =>
      value === null ? storage.removeItem(name) : storage.setItem(name, JSON.stringify(value)),
  };
}

export const keptInBrowser = (world, ...parts) => kept(localStorage, [world.id, ...parts]);
export const keptInTab = (world, ...parts) => kept(sessionStorage, [world.id, ...parts]);

/** When the world is deleted. */
export function dropKept(world) {
  const start = `townsfolk.${JSON.stringify([world.id]).slice(0, -1)},`;
  for (const storage of [localStorage, sessionStorage])
    for (const name of Object.keys(storage)) if (name.startsWith(start)) storage.removeItem(name);
}

/** They would go with the tab. */
export const hasDrafts = () => Object.keys(sessionStorage).some((name) => name.includes(',"draft",'));
