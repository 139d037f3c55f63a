// Trust and affection as one colour. A stranger gets 25 by default, which is neutral.

const BELOW = { hostile: 12, cold: 21, neutral: 38, warm: 62, devoted: Infinity };

export const FEELINGS = Object.keys(BELOW);

export function feelingOf({ trust, affection }) {
  return FEELINGS.find((feeling) => (trust + affection) / 2 < BELOW[feeling]);
}

export function colourOf(feeling) {
  return `var(--${feeling})`;
}
