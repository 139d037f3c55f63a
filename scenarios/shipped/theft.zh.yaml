name: 一桩偷窃、一单回绝的买卖和一个说谎的人
world: {seed: 1, language: zh, timezone: Asia/Shanghai}
cast:
  npcs:
    mira:
      name: 小梅
      traits: {talkativeness: 0.8}
      ties: {odo: {closeness: 1, label: 表哥}, bram: {closeness: 0.75, label: 邻居}}
    odo:
      name: 胡三
      intent: {wants: [把小皮赶出村子], honesty: 0}
      traits: {talkativeness: 1}
      ties: {mira: {closeness: 0.9}, bram: {closeness: 1, label: 酒友}, pip: {closeness: 0}}
    bram:
      name: 老铁
      traits: {talkativeness: 0.8}
      ties: {odo: {closeness: 0.7}, mira: {closeness: 0.9}, hale: {closeness: 0.8, label: 合伙人}}
    hale:
      name: 何掌柜
      persona: 杂货铺的掌柜。
      ties: {bram: {closeness: 0.9}}
      actions:
        - {name: refuse_trade, stance: refuse, when: {acts: request, remembers: {kind: steal}}}
    pip: {name: 小皮}
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
steps:
  - note: 阿安偷了过路人的东西，只有小梅看见。
  - event: {id: theft, kind: steal, actor: ann, target: cy, object: 钱袋, witnesses: [mira]}
  - expect: {memory: {npc: hale, event: theft, count: 0}}

  - note: 小梅先告诉了表哥，可他另有打算。
  - advance: 2h
  - show: {who_knows: theft}
  - expect: {rumour: {event: theft, npc: bram, chain: [mira, odo], who: pip}}
  - expect: {bond: {npc: bram, toward: pip, trust: {max: 29.5}}}
  - expect: {bond: {npc: bram, toward: ann, trust: 30}}

  - note: 后来老铁听小梅亲口说了，这才明白是谁改了口。
  - advance: 2d
  - show: {who_knows: theft}
  - expect: {rumour: {event: theft, npc: bram, chain: [mira], who: ann}}
  - expect: {lie: {event: theft, npc: odo, how: shifted_blame, caught_by: bram}}
  - show: {bond: {npc: bram, toward: odo}}
  - expect: {bond: {npc: bram, toward: odo, trust: 50}}
  - expect: {bond: {npc: bram, toward: pip, trust: 30}}

  - note: 掌柜跟目击者隔着一个人，从没见过阿安，却不肯做她的生意。
  - expect: {rumour: {event: theft, npc: hale, chain: [mira, bram], who: ann}}
  - talk: {npc: hale, player: ann, text: &order "能不能卖我一根绳子？"}
  - expect: {reply: {stance: refuse, action: refuse_trade, recalls: theft, contains: 听老铁说，你}}

  - note: 被偷的人来买东西，他并不为难。
  - talk: {npc: hale, player: cy, text: *order}
  - expect: {reply: {stance: ask}}
