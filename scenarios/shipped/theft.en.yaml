name: A theft, a shut shop and a liar
world: {seed: 1}
cast:
  npcs:
    mira:
      name: Mira
      traits: {talkativeness: 0.8}
      ties: {odo: {closeness: 1, label: cousin}, bram: {closeness: 0.75, label: neighbour}}
    odo:
      name: Odo
      intent: {wants: [drive Pip out of the village], honesty: 0}
      traits: {talkativeness: 1}
      ties: {mira: {closeness: 0.9}, bram: {closeness: 1, label: drinking companion}, pip: {closeness: 0}}
    bram:
      name: Bram
      traits: {talkativeness: 0.8}
      ties: {odo: {closeness: 0.7}, mira: {closeness: 0.9}, hale: {closeness: 0.8, label: partner}}
    hale:
      name: Hale
      persona: The merchant.
      ties: {bram: {closeness: 0.9}}
      actions:
        - {name: refuse_trade, stance: refuse, when: {acts: request, remembers: {kind: steal}}}
    pip: {name: Pip}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
steps:
  - note: Ann robs a traveller. Only Mira sees it.
  - event: {id: theft, kind: steal, actor: ann, target: cy, object: a purse, witnesses: [mira]}
  - expect: {memory: {npc: hale, event: theft, count: 0}}

  - note: Mira tells her cousin first. He has his own use for the story.
  - advance: 2h
  - show: {who_knows: theft}
  - expect: {rumour: {event: theft, npc: bram, chain: [mira, odo], who: pip}}
  - expect: {bond: {npc: bram, toward: pip, trust: {max: 29.5}}}
  - expect: {bond: {npc: bram, toward: ann, trust: 30}}

  - note: Then Bram hears it from Mira herself, and knows who changed it.
  - advance: 2d
  - show: {who_knows: theft}
  - expect: {rumour: {event: theft, npc: bram, chain: [mira], who: ann}}
  - expect: {lie: {event: theft, npc: odo, how: shifted_blame, caught_by: bram}}
  - show: {bond: {npc: bram, toward: odo}}
  - expect: {bond: {npc: bram, toward: odo, trust: 50}}
  - expect: {bond: {npc: bram, toward: pip, trust: 30}}

  - note: The merchant, two hops from the witness, has never met Ann. He will not serve her.
  - expect: {rumour: {event: theft, npc: hale, chain: [mira, bram], who: ann}}
  - talk: {npc: hale, player: ann, text: &order "Could you sell me some rope?"}
  - expect: {reply: {stance: refuse, action: refuse_trade, recalls: theft, contains: Bram says you}}

  - note: The one who was robbed is no worse off with him.
  - talk: {npc: hale, player: cy, text: *order}
  - expect: {reply: {stance: ask}}
