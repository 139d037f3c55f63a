// The studio's own wording, and how it writes times and numbers.

export const LANGUAGES = { en: "English", zh: "中文" };

const chosen = localStorage.getItem("townsfolk.language");
export const language = chosen in LANGUAGES ? chosen : navigator.language.startsWith("zh") ? "zh" : "en";
const LOCALES = { en: "en-GB", zh: "zh-CN" };
const locale = LOCALES[language];
const words = await (await fetch(`words/${language}.json`)).json();

export function switchLanguage(to) {
  localStorage.setItem("townsfolk.language", to);
  location.reload();
}

export function t(key, values = {}) {
  const [group, name] = key.split(".");
  return words[group][name].replace(/\{(\w+)\}/g, (whole, blank) => values[blank] ?? whole);
}

/** A value from the server, such as a stance. One that a designer made up is shown as it is. */
export function term(group, value) {
  return Object.hasOwn(words[group], value) ? words[group][value] : value;
}

/** Pairs of a value and its label, for a picker. */
export function termsOf(group) {
  return Object.entries(words[group]);
}

/** One group of the wording in another language, for what goes into a world. */
export async function wordsIn(other, group) {
  return (await (await fetch(`words/${other}.json`)).json())[group];
}

export function listed(items) {
  return items.join(t("common.comma"));
}

// Times are shown as the world's own clock has them, wherever the browser is.
function formatter(options) {
  const format = new Intl.DateTimeFormat(locale, { timeZone: "UTC", hourCycle: "h23", ...options });
  return (time) => format.format(typeof time === "number" ? time : wallClock(time));
}

export function wallClock(iso) {
  return Date.parse(iso.includes("T") ? `${iso.slice(0, 19)}Z` : iso);
}

const DAY = { day: "numeric", month: "short" };
const HOUR = { hour: "2-digit", minute: "2-digit" };
export const shortDay = formatter(DAY);
export const month = formatter({ month: "short", year: "numeric" });
export const day = formatter({ ...DAY, year: "numeric" });

/** In the world's language, as it stands among an NPC's own words. */
export function longDay(date, of) {
  return new Intl.DateTimeFormat(LOCALES[of], { timeZone: "UTC", dateStyle: "full" }).format(new Date(date));
}

export const hour = formatter(HOUR);
export const moment = formatter({ ...DAY, ...HOUR });
export const fullMoment = formatter({ ...DAY, ...HOUR, year: "numeric" });

export const whole = (value) => Math.round(value).toLocaleString(locale);
export const fraction = (value) => value.toFixed(2);
export const percent = (value) => `${Math.round(value * 100)}%`;
