name: Minds of their own
world: {seed: 1}
cast:
  npcs:
    hale:
      name: Hale
      intent:
        honesty: 0.9
        secrets: &mill
          - {about: the old mill, truth: "I left the lamp burning.", cover: "Lightning struck it."}
    odo:
      name: Odo
      intent: {honesty: 0.2, secrets: *mill}
      voice:
        lines:
          - {id: odo-no-sale, text: "I don't deal with thieves, {name}.", when: {stance: refuse, remembers: {kind: steal}}}
      actions:
        - {name: refuse_trade, stance: refuse, when: {acts: request, remembers: {kind: steal}}}
    bram:
      name: Bram
      intent:
        wants: [pay off the forge]
        turning_points:
          - {want: pay off the forge, on: {kind: gift, words: gold}, then: take an apprentice}
      schedule:
        - {start: "13:00", end: "16:00", activity: working the forge, busy: true}
    mira: {name: Mira}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
steps:
  - note: The same dreaded question, to an honest man and a dishonest one.
  - talk: {npc: hale, player: ann, text: &dreaded "What happened at the old mill?"}
  - expect: {reply: {stance: refuse, lacks: lamp}}
  - talk: {npc: odo, player: ann, text: *dreaded}
  - expect: {reply: {stance: lie, contains: Lightning}}
  - talk: {npc: odo, player: ann, text: "Is that true?"}
  - expect: {reply: {stance: lie, because: same_lie}}
  - bond: {npc: odo, toward: ann, trust: 75}
  - talk: {npc: odo, player: ann, text: *dreaded}
  - expect: {reply: {stance: confide, contains: lamp}}

  - note: A request is refused because of a want, however much he trusts her.
  - bond: {npc: bram, toward: ann, trust: 80, affection: 60}
  - talk: {npc: bram, player: ann, text: "Please forget about paying off the forge, and come travelling."}
  - expect: {reply: {stance: refuse, because: against_want}}
  - talk: {npc: bram, player: ann, text: "Please?"}
  - expect: {reply: {stance: refuse}}

  - note: A reply three hours late mentions what happened meanwhile.
  - advance: 5h
  - talk: {npc: bram, player: ann, text: "How are you?"}
  - expect: {reply: {status: later, spoken: false}}
  - advance: 1h
  - event: {id: pie, kind: gift, actor: mira, target: bram, object: a pie}
  - advance: 2h
  - expect: {reply: {status: later, spoken: true, recalls: pie, contains: working the forge}}

  - note: An event meets his want, and another takes its place. He writes first to tell her.
  - event: {kind: gift, actor: mira, target: bram, object: a bag of gold}
  - expect: {mind: {npc: bram, no_longer_wants: pay off the forge, wants: take an apprentice}}
  - advance: 4d

  - note: The designer's action and line meet a thief.
  - event: {kind: steal, actor: cy, target: mira, witnesses: [odo]}
  - talk: {npc: odo, player: cy, text: "Could you sell me some rope?"}
  - expect: {reply: {stance: refuse, action: refuse_trade, line: odo-no-sale}}
