name: A month at the Grey Goose
world:
  seed: 1
  rules:
    kinds:
      accuse:
        wording: {en: ["{actor} accused {target} of taking {object}", "{actor} accused {target}"]}
        weight: conflict
        emotion: 0.7
        consequence: 0.5
        trust: -6
        affection: -8
        news: 0.7
      dismiss:
        wording: {en: "{actor} turned {target} out of the inn"}
        weight: life
        emotion: 0.9
        consequence: 0.5
        trust: -12
        affection: -15
        news: 0.9
      arrest:
        wording: {en: "{actor} arrested {target}"}
        weight: life
        emotion: 0.9
        consequence: 0.9
        news: 1
cast:
  npcs:
    hale:
      name: Hale
      persona: The keeper of the Grey Goose.
      place: taproom
      schedule:
        - {start: "09:00", end: "13:00", days: [tue, fri], place: market, activity: buying for the kitchen}
        - {start: "18:00", end: "22:00", activity: pouring ale}
      ties: {marta: {closeness: 0.7}, nell: {closeness: 0.7}, jory: {closeness: 0.45}, orrin: {closeness: 0.8}, pip: {closeness: 0.3}}
      intent:
        wants: [keep an honest house]
        plans:
          - want: keep an honest house
            steps:
              - id: accuse
                do: {kind: accuse, target: "{whom}", object: the silver cup}
                when: {remembers: {kind: suspect_thief, actor: hale}, with: "{whom}"}
              - id: dismiss
                do: {kind: dismiss, target: pip}
                when: {remembers: {kind: suspect_thief, actor: hale, target: pip}}
                after: accuse
                delay: 1d
                chance: 0.6
              - id: make_amends
                do: {kind: apologize, target: pip, text: "begged {target}'s pardon"}
                when: {remembers: {kind: suspect_thief, actor: hale, target: jory}}
                after: dismiss
    jory:
      name: Jory
      persona: A lodger who plays at dice.
      place: taproom
      traits: {talkativeness: 0.9}
      schedule: [{start: "19:00", end: "23:00", activity: playing at dice}]
      ties: {hale: {closeness: 0.95}, orrin: {closeness: 0.3}, pip: {closeness: 0.1, label: rival}}
      intent:
        honesty: 0
        hidden_wants: [pay off my dice debts, see Pip blamed]
        plans:
          - want: pay off my dice debts
            steps:
              - id: theft
                do: {kind: steal, target: hale, object: the silver cup}
                unnoticed: true
                when: {without: [hale, orrin, marta, pip]}
                chance: 0.7
                meets_want: true
    nell:
      name: Nell
      persona: The maid. She hears everything and is paid very little.
      place: taproom
      traits: {talkativeness: 0.6, discretion: 0.2}
      schedule: [{start: "17:00", end: "22:00", activity: waiting on tables}]
      ties: {marta: {closeness: 0.35}, hale: {closeness: 0.15}, pip: {closeness: 0.3}}
      intent: {wants: [save for a dowry], honesty: 0.45}
    pip:
      name: Pip
      persona: The stable boy.
      place: stable
      schedule: [{start: "18:00", end: "21:00", place: taproom, activity: having supper}]
      ties: {marta: {closeness: 0.9, label: aunt}, nell: {closeness: 0.5}}
    marta:
      name: Marta
      persona: The cook.
      place: kitchen
      traits: {talkativeness: 0.7}
      schedule: [{start: "20:00", end: "22:00", place: taproom, activity: resting by the fire}]
      ties: {pip: {closeness: 0.9, label: nephew}, nell: {closeness: 0.6}, hale: {closeness: 0.7}, orrin: {closeness: 0.5}}
      intent: {wants: [keep Pip safe]}
    orrin:
      name: Orrin
      persona: The constable. He drinks here after his round.
      place: watch house
      schedule: [{start: "19:00", end: "22:00", place: taproom, activity: having a pint}]
      ties: {hale: {closeness: 0.8}, marta: {closeness: 0.5}}
      intent:
        wants: [see the law kept]
        plans:
          - want: see the law kept
            steps:
              - id: arrest
                do: {kind: arrest, target: jory}
                when:
                  any:
                    - remembers: {kind: steal, actor: jory}
                    - remembers: {kind: [suspect_thief, accuse], target: jory}
                  with: jory
                delay: 2d
                chance: 0.1
                meets_want: true
  players:
    ann: {name: Ann}
steps:
  - note: Jory owes money, and Hale goes to market on Tuesdays and Fridays.
  - wait: {within: 25d, every: 2h, until: {deed: {npc: jory, step: theft}}}
  - expect: {deed: {npc: jory, step: theft, seen_by: nell}}

  - branches:
      Ann keeps out of it:
        - advance: 2d
        - talk_to_group: {place: taproom, player: ann, text: "Hale, who do you think took the cup?"}
        - expect: {reply: {npc: hale}}
        - advance: {to: "2026-02-05T12:00:00"}
        - show: {who_knows: "deed:jory:theft"}
        - endings: &endings
            Pip is turned out, and then cleared: {deed: {npc: hale, step: make_amends}}
            Pip is turned out, and the thief arrested:
              - deed: {npc: hale, step: dismiss}
              - deed: {npc: orrin, step: arrest}
            Pip is turned out, and the thief goes free: {deed: {npc: hale, step: dismiss}}
            The thief is arrested: {deed: {npc: orrin, step: arrest}}
            Hale knows better, and nobody pays: {suspicion: {npc: hale, suspect: jory}}
            Pip stays, under a cloud: {suspicion: {npc: hale, suspect: pip}}

      Ann buys Nell's silence:
        - talk: {npc: nell, player: ann, text: "Here are ten crowns. You never saw Jory touch that cup."}
        - expect: {reply: {stance: agree, because: silence_promised}}
        - wait: {within: 2d, until: {suspicion: {npc: hale, suspect: pip}}}
        - talk: {npc: jory, player: ann, text: "Who stole the cup?"}
        - expect: {reply: {stance: lie, contains: Pip}}
        - advance: {to: "2026-02-05T12:00:00"}
        - show: {who_knows: "deed:jory:theft"}
        - endings: *endings
