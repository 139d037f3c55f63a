name: 青石村的一个月
world: {seed: 7, start: 2026-03-02T08:00:00, timezone: Asia/Shanghai, language: zh}

cast:
  npcs:
    bram:
      name: 老铁
      persona: 村里的铁匠，话不多，为人公道。
      biography:
        - 我生在青石村，就在铺子后头那间屋里。
        - 打铁的手艺是我爹教的。他六年前过世了。
        - 我今年四十二，一直没成家。
        - 我养了只灰猫，叫煤球。
        - 闲下来我爱去河湾钓鱼。
      intent: {wants: [还清铁匠铺的债], fears: [火灾], honesty: 0.8}
      ties: {mira: {closeness: 0.9, label: 妹妹}}
      schedule:
        - {start: "13:00", end: "17:00", place: 铁匠铺, activity: 打铁, busy: true}
    mira:
      name: 小梅
      persona: 开糕点铺的，是老铁的妹妹。
      biography:
        - 我从小就住在青石村。
        - 做糕点是跟谭婆婆学的，十年前我接了她的灶。
        - 我丈夫大柱是赶车的，七天里有三天不在家。
        - 我有个女儿叫小莺，今年六岁。
        - 我喜欢唱山歌，不过只唱给面团听。
      ties: {bram: {closeness: 0.9, label: 哥哥}}
      companion:
        diary: true
        keepsake: true
        stories:
          fair:
            title: 赶集的一天
            chapters:
              - {title: 上路, text: "{me}把最后一屉糕点装上车，你扶起了另一边车把。"}
              - {title: 集市, text: "不到晌午，糕点就卖完了，正好四处逛逛。", recalls: 山上}
              - {title: 回家, text: "车轻了，你们俩谁也不着急。"}
    odo:
      name: 胡三
      persona: 刚到村里的货郎。
      biography:
        - 我老家在海边的盐湾。
        - 我十二岁起就挑着担子走南闯北。
        - 我的骡子叫夫人。它咬人。
        - 我晚上睡在磨坊的草棚里。
      intent:
        honesty: 0.2
        secrets:
          - about: 银勺子
            truth: 勺子是我从员外府上拿的。
            cover: 那是我奶奶留下的传家宝。
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
    dee: {name: 阿蝶}
  entities:
    hatchet: {name: 柴刀, description: 个头不大，刃口耐用。, facts: {价格: 九十文}, known_to: [bram]}
    loaf: {name: 桂花糕, description: 今早刚出笼的。, facts: {价格: 两文}, known_to: [mira]}
    ribbon: {name: 绸带, description: 蓝得像翠鸟的翅膀。, facts: {价格: 五文}, known_to: [odo]}

steps:
  - note: 平平常常的十天。
  - repeat:
      times: 20
      steps: &half_a_day
        - events:
            - {kind: greet, actor: ann, target: bram}
            - {kind: greet, actor: ann, target: mira}
            - {kind: greet, actor: cy, target: bram}
            - {kind: greet, actor: cy, target: odo}
            - {kind: greet, actor: dee, target: bram}
            - {kind: greet, actor: dee, target: mira}
            - {kind: greet, actor: dee, target: odo}
            - {kind: trade, actor: cy, target: odo, object: 灯油}
        - advance: 12h

  - note: 有一天不太平常。
  - event:
      id: avalanche
      kind: rescue
      actor: ann
      target: bram
      text: 把{target}从雪崩里救了出来
      place: 北山口
  - show: {bond: {npc: bram, toward: ann}}
  - repeat: {times: 2, steps: *half_a_day}

  - note: 一天之后，都有谁知道了？
  - show: {who_knows: avalanche}
  - expect: {memory: {npc: mira, event: avalanche, how: heard, who: ann, whom: bram}}
  - expect: {memory: {npc: odo, event: avalanche, count: 0}}
  - talk: {npc: mira, player: ann, text: "小梅，早上好！"}
  - expect: {reply: {recalls: avalanche, contains: 听老铁自己说}}

  - note: 阿安来的时候，老铁正在干活。
  - advance: 6h
  - talk: {npc: bram, player: ann, text: "能借我一把锤子吗？"}
  - expect: {reply: {status: later, spoken: false}}
  - advance: 1h
  - event: {id: cart, kind: help, actor: mira, target: bram, text: "给{target}送来了一车煤"}
  - advance: 17h
  - expect: {reply: {status: later, stance: agree, recalls: cart}}

  - note: 小齐问了些老实铁匠和滑头货郎都不爱听的事。
  - talk: {npc: bram, player: cy, text: "老磨坊着火那天，你在场吗？"}
  - expect: {reply: {stance: refuse}}
  - talk: {npc: odo, player: cy, text: "你那些银勺子是哪儿来的？"}
  - expect: {reply: {stance: lie, lacks: 员外}}
  - repeat: {times: 20, steps: *half_a_day}

  - note: 阿安一个星期没有来。
  - repeat:
      times: 7
      steps:
        - events:
            - {kind: greet, actor: cy, target: bram}
            - {kind: greet, actor: cy, target: odo}
            - {kind: greet, actor: dee, target: bram}
            - {kind: greet, actor: dee, target: mira}
        - advance: 1d
  - show: {bond: {npc: bram, toward: ann}}
  - expect: {bond: {npc: bram, toward: ann, trust: 52}}
  - talk: {npc: bram, player: ann, text: "老铁，你好。"}
  - expect: {reply: {contains: 7天}}
  - talk: {npc: bram, player: ann, text: "你还记得是谁在雪山上救了你吗？"}
  - expect: {reply: {recalls: avalanche}}
  - advance: 1d

  - note: 到了月底，他们还记得这些。
  - show: {memories: {npc: bram}}
  - show: {memories: {npc: mira}}
  - show: {memories: {npc: odo}}
  - expect: {memory: {npc: bram, event: avalanche, tier: long_term, clarity: clear}}
  - expect: {memory: {npc: bram, kind: greet, tier: long_term, count: 0}}
  - expect: {recall: {npc: bram, query: 雪崩, player: ann, first: avalanche}}
