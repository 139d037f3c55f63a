name: 杂货铺和老板娘
world: {seed: 1, language: zh}
cast:
  npcs:
    marta:
      name: 马婶
      persona: 五十岁的寡妇，生在橡树渡，养着一条瘸腿的狗。
      biography:
        - 这间铺子我开了二十年。
        - 我的狗叫阿黄。它的爪子是让大车轧的。
      ties: {finn: {closeness: 0.9, label: 弟弟}}
      voice:
        lines:
          - id: marta-no-haggling
            text: "{name}，这{it}卖{it.价格}，一点不亏你。"
            when: {like: [太贵了。, 能便宜点吗？, 给打个折吧。]}
      actions:
        - name: sell
          when: {like: [我要了。, 我买这个。, 成交！, 就要这个。]}
        - name: give_item
          args: {item: bread, count: 1}
          cooldown: 1d
          when: {stance: agree, like: [能给我点馒头吗？, 可以送我一个馒头吗？]}
    finn: {name: 阿峰}
  players:
    ann: {name: 阿安}
  entities:
    axe:
      name: 铁斧
      description: 分量足，柄是白蜡木的。一上午就能放倒一棵橡树。
      facts: {价格: 四十文, 重量: 六斤}
      known_to: [marta]
    lantern:
      name: 防风灯
      description: 多大的风也吹不灭。
      facts: {价格: 十二文}
      known_to: [marta]
steps:
  - note: 她有自己的身世可讲。
  - talk: {npc: marta, player: ann, text: 你是在哪儿出生的？}
  - expect: {reply: {contains: 我生在橡树渡, lacks: 寡妇}}
  - talk: {npc: marta, player: ann, text: 你的狗叫什么？}
  - expect: {reply: {contains: 阿黄}}
  - talk: {npc: marta, player: ann, text: 阿峰是谁？}
  - expect: {reply: {contains: 弟弟, about: finn}}

  - note: 从头一问到成交，说的始终是同一样东西。
  - talk: {npc: marta, player: ann, text: 你这儿卖什么？}
  - expect: {reply: {contains: 防风灯}}
  - talk: {npc: marta, player: ann, text: 那把斧头怎么样？}
  - expect: {reply: {contains: 白蜡木, about: axe}}
  - talk: {npc: marta, player: ann, text: 多少钱？}
  - expect: {reply: {contains: 四十文, about: axe}}
  - talk: {npc: marta, player: ann, text: 有点贵，便宜点吧。}
  - expect: {reply: {line: marta-no-haggling, contains: 四十文}}
  - talk: {npc: marta, player: ann, text: 行，我买了。}
  - expect: {reply: {stance: agree, action: sell, about: axe}}

  - note: 求人得有个像样的理由，而且一天只有一回。
  - talk: {npc: marta, player: ann, text: 能给我点馒头吗？}
  - expect: {reply: {stance: ask}}
  - talk: {npc: marta, player: ann, text: 因为香蕉。}
  - expect: {reply: {stance: refuse, because: no_grounds}}
  - talk: {npc: marta, player: ann, text: 因为我的孩子快饿坏了。}
  - expect: {reply: {stance: agree, action: give_item, args: {item: bread, count: 1}}}
  - bond: {npc: marta, toward: ann, trust: 60}
  - talk: {npc: marta, player: ann, text: 能再给我一个馒头吗？}
  - expect: {reply: {stance: refuse, because: action_spent}}
