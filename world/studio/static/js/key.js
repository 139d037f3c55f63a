// The API key, and what its role may do.

import { el } from "./dom.js";
import { ask } from "./widgets.js";
import { t } from "./words.js";

const KEY = "townsfolk.key";
const ROLES = ["read-only", "game", "designer"];
let asking = null;

/** Its `name` and `role`, once the server has told them. The name is null on a server without keys. */
export const key = {};

export function secret() {
  return sessionStorage.getItem(KEY);
}

export function may(role) {
  return ROLES.indexOf(key.role) >= ROLES.indexOf(role);
}

async function enter(note) {
  const input = el("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    "aria-label": t("key.title"),
  });
  const isGiven = await ask(t("key.title"), [el("p", note), input], t("key.use"));
  if (isGiven) sessionStorage.setItem(KEY, input.value.trim());
  return isGiven;
}

/** Several requests may be refused at once, and share one dialog. */
export async function askForKey(wasRefused) {
  asking ??= enter(t(wasRefused ? "key.refused" : "key.needed")).finally(() => (asking = null));
  if (!(await asking)) throw new Error(t("key.needed"));
}

export function changeKey() {
  return enter(t("key.present", { name: key.name, role: t(`role.${key.role}`) }));
}
