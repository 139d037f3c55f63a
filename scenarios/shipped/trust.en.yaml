name: What talk does to trust, and what cannot be undone
world: {seed: 1}
cast:
  npcs:
    bram: {name: Bram, intent: {fears: [fire]}}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
    dee: {name: Dee}
    eli: {name: Eli}
steps:
  - note: Disagreement costs nothing. Contempt does.
  - talk: {npc: bram, player: ann, text: "I disagree."}
  - talk: {npc: bram, player: ann, text: "You're wrong about that."}
  - expect: {reply: {stance: disagree}}
  - expect: {bond: {npc: bram, toward: ann, trust: 30}}
  - talk: {npc: bram, player: ann, text: "You are a useless fool."}
  - talk: {npc: bram, player: ann, text: "You have the brains of a cabbage."}
  - expect: {bond: {npc: bram, toward: ann, trust: 26}}

  - note: Two hundred compliments in a day gain 3 affection, across a restart.
  - repeat: &flattery
      times: 100
      steps:
        - talk: {npc: bram, player: cy, text: "You are the best."}
  - restart: true
  - repeat: *flattery
  - expect: {bond: {npc: bram, toward: cy, affection: 23, trust: 30}}

  - note: An old wrong that touches a fear slips out, but only when he is low.
  - event:
      id: torch
      kind: threaten
      actor: dee
      target: bram
      object: the burning torch
      text: "swore to set fire to {target}'s roof"
  - event: {kind: apologize, actor: dee, target: bram}
  - advance: 10d
  - talk: {npc: bram, player: dee, text: "Hello!"}
  - expect: {reply: {not_because: grievance, lacks: torch}}
  - event: {kind: steal, actor: ann, target: bram, object: the week's takings}
  - expect: {mind: {npc: bram, spirits: {max: -0.2}}}
  - talk: {npc: bram, player: dee, text: "Nice weather today."}
  - expect: {reply: {because: grievance, recalls: torch, contains: torch, lacks: roof}}

  - note: A betrayal caps trust for good.
  - bond: {npc: bram, toward: eli, trust: 80}
  - event: {id: betrayal, kind: betray, actor: eli, target: bram}
  - event: {kind: apologize, actor: eli, target: bram, cause: betrayal}
  - advance: 365d
  - repeat: {times: 5, steps: [{event: {kind: rescue, actor: eli, target: bram}}]}
  - expect: {bond: {npc: bram, toward: eli, trust: 50}}
