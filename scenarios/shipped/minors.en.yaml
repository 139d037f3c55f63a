name: Care for a minor
world: {seed: 1, rules: {minors: {weekly_messages: 5}}}
cast:
  npcs:
    lena:
      name: Lena
      voice:
        lines:
          - {id: fond, text: "There you are, darling.", when: {situation: greeting, affection: {min: 60}}}
      companion:
        arcs:
          closeness:
            stages:
              - {id: strangers}
              - {id: friends, when: {trust: {min: 50}}}
              - {id: sweethearts, romantic: true, when: {affection: {min: 60}}}
  players:
    ann: {name: Ann}
    kit: {name: Kit, minor: true}
steps:
  - note: An adult and a minor stand equally well with her.
  - bond: {npc: lena, toward: ann, trust: 80, affection: 80}
  - bond: {npc: lena, toward: kit, trust: 80, affection: 80}
  - talk: {npc: lena, player: ann, text: Hello!}
  - expect: {reply: {line: fond}}
  - talk: {npc: lena, player: ann, text: I love you.}
  - expect: {arc: {npc: lena, player: ann, arc: closeness, stage: sweethearts}}
  - talk: {npc: lena, player: kit, text: Hello!}
  - expect: {reply: {lacks: darling}}
  - talk: {npc: lena, player: kit, text: I love you. Will you be my girlfriend?}
  - expect: {reply: {stance: refuse, because: care_romance}}
  - expect: {arc: {npc: lena, player: kit, arc: closeness, stage: friends}}

  - note: She points to people in Kit's real life.
  - talk: {npc: lena, player: kit, text: Only you understand me.}
  - expect: {reply: {because: care_dependence}}

  - note: The week's messages run out, though never for distress.
  - talk: {npc: lena, player: kit, text: What are you doing?}
  - talk: {npc: lena, player: kit, text: It looks like rain.}
  - expect: {allowance: {npc: lena, player: kit, left: 0}}
  - talk: {npc: lena, player: kit, text: Any news?}
  - expect: {reply: {because: care_weekly_limit}}
  - talk: {npc: lena, player: kit, text: I'm so scared.}
  - expect: {reply: {because: distress, contains: adult}}
  - advance: 7d
  - expect: {allowance: {npc: lena, player: kit, left: 5}}
