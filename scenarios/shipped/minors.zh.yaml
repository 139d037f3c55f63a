name: 对未成年人的保护
world: {seed: 1, language: zh, rules: {minors: {weekly_messages: 5}}}
cast:
  npcs:
    lena:
      name: 小兰
      voice:
        lines:
          - {id: fond, text: 亲爱的，你来啦。, when: {situation: greeting, affection: {min: 60}}}
      companion:
        arcs:
          关系:
            stages:
              - {id: 陌生}
              - {id: 朋友, when: {trust: {min: 50}}}
              - {id: 两心相许, romantic: true, when: {affection: {min: 60}}}
  players:
    ann: {name: 阿安}
    kit: {name: 小杰, minor: true}
steps:
  - note: 一个成年人和一个未成年人，在她心里分量相同。
  - bond: {npc: lena, toward: ann, trust: 80, affection: 80}
  - bond: {npc: lena, toward: kit, trust: 80, affection: 80}
  - talk: {npc: lena, player: ann, text: 你好！}
  - expect: {reply: {line: fond}}
  - talk: {npc: lena, player: ann, text: 我爱你。}
  - expect: {arc: {npc: lena, player: ann, arc: 关系, stage: 两心相许}}
  - talk: {npc: lena, player: kit, text: 你好！}
  - expect: {reply: {lacks: 亲爱的}}
  - talk: {npc: lena, player: kit, text: 我喜欢你，做我女朋友吧。}
  - expect: {reply: {stance: refuse, because: care_romance}}
  - expect: {arc: {npc: lena, player: kit, arc: 关系, stage: 朋友}}

  - note: 她把小杰引向现实生活里的人。
  - talk: {npc: lena, player: kit, text: 只有你懂我。}
  - expect: {reply: {because: care_dependence}}

  - note: 一周的消息会用完，但痛苦时不受限。
  - talk: {npc: lena, player: kit, text: 你在做什么？}
  - talk: {npc: lena, player: kit, text: 好像要下雨了。}
  - expect: {allowance: {npc: lena, player: kit, left: 0}}
  - talk: {npc: lena, player: kit, text: 有什么新鲜事吗？}
  - expect: {reply: {because: care_weekly_limit}}
  - talk: {npc: lena, player: kit, text: 我好害怕。}
  - expect: {reply: {because: distress, contains: 大人}}
  - advance: 7d
  - expect: {allowance: {npc: lena, player: kit, left: 5}}
