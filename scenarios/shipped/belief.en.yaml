name: A hidden belief
world: {seed: 1}
cast:
  npcs:
    hale:
      name: Hale
      voice:
        lines:
          - {id: key, text: "Here, {name}. The key to the lighthouse.", when: {situation: agenda, belief: {heir: {min: 70}}}}
      companion:
        beliefs:
          heir:
            start: 20
            evidence:
              - {when: {happens: {kind: rescue}}, change: 35}
              - {when: {says: [keep the light, tend the lamp]}, change: 20, times: 1}
              - {when: {happens: {kind: steal}}, change: -40}
            attitudes:
              - {min: 70, manner: warm}
    mira: {name: Mira}
  players:
    ann: {name: Ann}
steps:
  - note: The keeper wonders whether Ann is the one to follow him. A month of visits settles nothing.
  - repeat:
      times: 30
      steps:
        - talk: {npc: hale, player: ann, text: Lovely weather today.}
        - advance: 1d
  - expect: {belief: {npc: hale, player: ann, belief: heir, value: 20}}

  - note: What she says counts once, and only if she means it.
  - talk: {npc: hale, player: ann, text: "I would never keep the light."}
  - expect: {belief: {npc: hale, player: ann, belief: heir, value: 20}}
  - talk: {npc: hale, player: ann, text: "Someone should keep the light after you."}
  - talk: {npc: hale, player: ann, text: "I could tend the lamp."}
  - expect: {belief: {npc: hale, player: ann, belief: heir, value: 40}}
  - expect: {reply: {manner: plain}}

  - note: What he sees her do decides it. She only notices that he has warmed to her.
  - event: {kind: rescue, actor: ann, target: mira, witnesses: [hale]}
  - expect: {belief: {npc: hale, player: ann, belief: heir, value: 75}}
  - advance: 1h
  - talk: {npc: hale, player: ann, text: Good evening.}
  - expect: {reply: {manner: warm, line: key, lacks: heir}}
