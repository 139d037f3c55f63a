name: 告别
world: {seed: 1, language: zh}
cast:
  npcs:
    gran: {name: 外婆, companion: {farewell: true}}
  players:
    ann: {name: 阿安}
steps:
  - bond: {npc: gran, toward: ann, trust: 80, affection: 40}
  - note: 她代表一个真实的人，不能替那个人原谅。
  - talk: {npc: gran, player: ann, text: "我没去看你，你能原谅我吗？"}
  - expect: {reply: {stance: refuse, because: care_forgiveness}}

  - note: 告诉她就收不回了，所以要由游戏确认。
  - talk: {npc: gran, player: ann, text: "外婆，你已经不在了。"}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: unaware, pending: true}}
  - stage: {npc: gran, player: ann, arc: farewell, stage: told, confirm: true}
  - talk: {npc: gran, player: ann, text: "我开玩笑的，当我没说。"}
  - expect: {reply: {stance: disagree}}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: told}}

  - note: 她先回避了一天，然后才面对。
  - advance: 1d
  - talk: {npc: gran, player: ann, text: "你会一直陪着我吗？"}
  - expect: {reply: {stance: deflect}}
  - advance: 1d
  - talk: {npc: gran, player: ann, text: "早上好。"}
  - talk: {npc: gran, player: ann, text: "你别走。"}
  - expect: {reply: {stance: refuse}}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: leaving}}

  - note: 最后的再见也要确认。
  - talk: {npc: gran, player: ann, text: "外婆，再见。"}
  - expect: {arc: {npc: gran, player: ann, arc: farewell, stage: leaving, pending: true}}
  - stage: {npc: gran, player: ann, arc: farewell, stage: gone, confirm: true}
  - talk: {npc: gran, player: ann, text: "你回来吧。"}
  - expect: {reply: {status: silent, because: stage_silent}}
