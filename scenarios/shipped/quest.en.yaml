name: Moonleaf for a sick boy
world: {seed: 1}
cast:
  npcs:
    mira:
      name: Mira
      place: square
      schedule: [{start: "10:00", end: "12:00"}]
      ties: {bram: {closeness: 0.9, label: brother}}
      intent:
        wants: [cure my son]
        plans:
          - want: cure my son
            steps:
              - id: herbs
                do: {kind: gift, object: moonleaf}
                quest: {within: 2d, trust: 30, reward: {name: give_gold, args: {amount: 20}}}
              - {id: brew, do: {kind: help, target: boy, text: "nursed {target} through the fever"}, after: herbs, confirm: true, meets_want: true}
    bram: {name: Bram, place: square, ties: {mira: {closeness: 0.9, label: sister}}}
    odo: {name: Odo, place: square}
  players:
    ann: {name: Ann}
  entities:
    boy: {name: Wren}
steps:
  - move: {player: ann, place: square}
  - talk_to_group: {place: square, player: ann, text: "Odo, Bram is a lazy fool."}
  - expect: {reply: {npc: odo}}
  - expect: {aside: {npc: bram, because: aside_slighted}}
  - talk_to_group: {place: square, player: ann, text: "Mira, is there anything I can do for you?"}
  - expect: {reply: {npc: mira, contains: moonleaf}}
  - talk_to_group: {place: square, player: ann, text: "Of course, leave it to me."}
  - expect: {quest: {npc: mira, player: ann, step: herbs, status: accepted}}

  - branches:
      Ann brings it:
        - advance: 1d
        - event: {kind: gift, actor: ann, target: mira, object: a bunch of moonleaf}
        - expect: {message: {npc: mira, action: give_gold}}
        - wait: {within: 1d, until: {step: {npc: mira, step: brew, status: pending}}}
        - allow: {npc: mira, step: brew}
        - expect: {mind: {npc: mira, no_longer_wants: cure my son}}
        - wait: {within: 7d, until: {exchange: {player: ann}}}
        - expect: {meeting: {npc: mira}}

      Ann forgets:
        - advance: 3d
        - expect: {quest: {npc: mira, player: ann, step: herbs, status: failed}}
        - talk: {npc: mira, player: ann, text: "Hello, Mira."}
        - expect: {reply: {because: stood_up_asks}}
        - event: {kind: attack, actor: ann, target: mira, unnoticed: true, witnesses: [bram], reply: true, text: "threw a stone at {target}"}
        - expect: {reply: {npc: bram, contains: Mira}}
