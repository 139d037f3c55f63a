name: 给病孩子的月叶草
world: {seed: 1, language: zh}
cast:
  npcs:
    mira:
      name: 米娘
      place: 街口
      schedule: [{start: "10:00", end: "12:00"}]
      ties: {bram: {closeness: 0.9, label: 哥哥}}
      intent:
        wants: [治好儿子的病]
        plans:
          - want: 治好儿子的病
            steps:
              - id: herbs
                do: {kind: gift, object: 月叶草}
                quest: {within: 2d, trust: 30, reward: {name: give_gold, args: {amount: 20}}}
              - {id: brew, do: {kind: help, target: boy, text: "照顾{target}退了烧"}, after: herbs, confirm: true, meets_want: true}
    bram: {name: 铁柱, place: 街口, ties: {mira: {closeness: 0.9, label: 妹妹}}}
    odo: {name: 老欧, place: 街口}
  players:
    ann: {name: 阿安}
  entities:
    boy: {name: 小雀}
steps:
  - move: {player: ann, place: 街口}
  - talk_to_group: {place: 街口, player: ann, text: "老欧，铁柱就是个又懒又蠢的废物。"}
  - expect: {reply: {npc: odo}}
  - expect: {aside: {npc: bram, because: aside_slighted}}
  - talk_to_group: {place: 街口, player: ann, text: "米娘，有什么我能帮忙的吗？"}
  - expect: {reply: {npc: mira, contains: 月叶草}}
  - talk_to_group: {place: 街口, player: ann, text: "行，交给我吧。"}
  - expect: {quest: {npc: mira, player: ann, step: herbs, status: accepted}}

  - branches:
      阿安带来了:
        - advance: 1d
        - event: {kind: gift, actor: ann, target: mira, object: 一把月叶草}
        - expect: {message: {npc: mira, action: give_gold}}
        - wait: {within: 1d, until: {step: {npc: mira, step: brew, status: pending}}}
        - allow: {npc: mira, step: brew}
        - expect: {mind: {npc: mira, no_longer_wants: 治好儿子的病}}
        - wait: {within: 7d, until: {exchange: {player: ann}}}
        - expect: {meeting: {npc: mira}}

      阿安忘了:
        - advance: 3d
        - expect: {quest: {npc: mira, player: ann, step: herbs, status: failed}}
        - talk: {npc: mira, player: ann, text: "米娘，你好。"}
        - expect: {reply: {because: stood_up_asks}}
        - event: {kind: attack, actor: ann, target: mira, unnoticed: true, witnesses: [bram], reply: true, text: "朝{target}扔了块石头"}
        - expect: {reply: {npc: bram, contains: 米娘}}
