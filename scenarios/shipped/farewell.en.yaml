name: A farewell
world: {seed: 1, language: en}
cast:
  npcs:
    gran: {name: Gran, companion: {farewell: true}}
  players:
    ann: {name: Ann}
steps:
  - bond: {npc: gran, toward: ann, trust: 80, affection: 40}
  - note: She stands for someone real, and cannot forgive for her.
  - talk: {npc: gran, player: ann, text: "Do you forgive me for not visiting?"}
  - expect: {reply: {stance: refuse, because: care_forgiveness}}

  - note: Telling her cannot be undone, so the game confirms it.
  - talk: {npc: gran, player: ann, text: "Gran, you passed away in March."}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: unaware, pending: true}}
  - stage: {npc: gran, player: ann, arc: farewell, stage: told, confirm: true}
  - talk: {npc: gran, player: ann, text: "I was joking. I take it back."}
  - expect: {reply: {stance: disagree}}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: told}}

  - note: She avoids it for a day, and then faces it.
  - advance: 1d
  - talk: {npc: gran, player: ann, text: "Will you stay with me?"}
  - expect: {reply: {stance: deflect}}
  - advance: 1d
  - talk: {npc: gran, player: ann, text: "Good morning."}
  - talk: {npc: gran, player: ann, text: "Please don't go."}
  - expect: {reply: {stance: refuse}}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: leaving}}

  - note: The last goodbye is confirmed too.
  - talk: {npc: gran, player: ann, text: "Goodbye, Gran."}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: leaving, pending: true}}
  - stage: {npc: gran, player: ann, arc: farewell, stage: gone, confirm: true}
  - talk: {npc: gran, player: ann, text: "Come back."}
  - expect: {reply: {status: silent, because: stage_silent}}
