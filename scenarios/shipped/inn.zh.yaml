name: 灰鹅客栈的一个月
world:
  seed: 1
  language: zh
  rules:
    kinds:
      accuse:
        wording: {zh: ["{actor}指责{target}拿了{object}", "{actor}指责了{target}"]}
        weight: conflict
        emotion: 0.7
        consequence: 0.5
        trust: -6
        affection: -8
        news: 0.7
      dismiss:
        wording: {zh: "{actor}把{target}赶出了客栈"}
        weight: life
        emotion: 0.9
        consequence: 0.5
        trust: -12
        affection: -15
        news: 0.9
      arrest:
        wording: {zh: "{actor}把{target}抓走了"}
        weight: life
        emotion: 0.9
        consequence: 0.9
        news: 1
cast:
  npcs:
    hale:
      name: 何掌柜
      persona: 灰鹅客栈的掌柜。
      place: 大堂
      schedule:
        - {start: "09:00", end: "13:00", days: [周二, 周五], place: 集市, activity: 采买}
        - {start: "18:00", end: "22:00", activity: 打酒}
      ties: {marta: {closeness: 0.7}, nell: {closeness: 0.7}, jory: {closeness: 0.45}, orrin: {closeness: 0.8}, pip: {closeness: 0.3}}
      intent:
        wants: [守住客栈的名声]
        plans:
          - want: 守住客栈的名声
            steps:
              - id: accuse
                do: {kind: accuse, target: "{whom}", object: 银杯}
                when: {remembers: {kind: suspect_thief, actor: hale}, with: "{whom}"}
              - id: dismiss
                do: {kind: dismiss, target: pip}
                when: {remembers: {kind: suspect_thief, actor: hale, target: pip}}
                after: accuse
                delay: 1d
                chance: 0.6
              - id: make_amends
                do: {kind: apologize, target: pip, text: "向{target}赔了不是"}
                when: {remembers: {kind: suspect_thief, actor: hale, target: jory}}
                after: dismiss
    jory:
      name: 赵九
      persona: 住店的客人，好赌。
      place: 大堂
      traits: {talkativeness: 0.9}
      schedule: [{start: "19:00", end: "23:00", activity: 掷骰子}]
      ties: {hale: {closeness: 0.95}, orrin: {closeness: 0.3}, pip: {closeness: 0.1, label: 对头}}
      intent:
        honesty: 0
        hidden_wants: [还清赌债, 嫁祸给小豆]
        plans:
          - want: 还清赌债
            steps:
              - id: theft
                do: {kind: steal, target: hale, object: 银杯}
                unnoticed: true
                when: {without: [hale, orrin, marta, pip]}
                chance: 0.7
                meets_want: true
    nell:
      name: 小翠
      persona: 店里的丫头，什么都听得见，工钱却少得很。
      place: 大堂
      traits: {talkativeness: 0.6, discretion: 0.2}
      schedule: [{start: "17:00", end: "22:00", activity: 跑堂}]
      ties: {marta: {closeness: 0.35}, hale: {closeness: 0.15}, pip: {closeness: 0.3}}
      intent: {wants: [攒一份嫁妆], honesty: 0.45}
    pip:
      name: 小豆
      persona: 喂马的小伙计。
      place: 马棚
      schedule: [{start: "18:00", end: "21:00", place: 大堂, activity: 吃晚饭}]
      ties: {marta: {closeness: 0.9, label: 姑姑}, nell: {closeness: 0.5}}
    marta:
      name: 马婶
      persona: 厨娘。
      place: 后厨
      traits: {talkativeness: 0.7}
      schedule: [{start: "20:00", end: "22:00", place: 大堂, activity: 烤火}]
      ties: {pip: {closeness: 0.9, label: 侄子}, nell: {closeness: 0.6}, hale: {closeness: 0.7}, orrin: {closeness: 0.5}}
      intent: {wants: [护着小豆]}
    orrin:
      name: 欧捕头
      persona: 捕头，巡完街就来喝一碗。
      place: 衙门
      schedule: [{start: "19:00", end: "22:00", place: 大堂, activity: 喝酒}]
      ties: {hale: {closeness: 0.8}, marta: {closeness: 0.5}}
      intent:
        wants: [保一方太平]
        plans:
          - want: 保一方太平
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
    ann: {name: 阿安}
steps:
  - note: 赵九欠着赌债，何掌柜每逢周二、周五去赶集。
  - wait: {within: 25d, every: 2h, until: {deed: {npc: jory, step: theft}}}
  - expect: {deed: {npc: jory, step: theft, seen_by: nell}}

  - branches:
      阿安袖手旁观:
        - advance: 2d
        - talk_to_group: {place: 大堂, player: ann, text: "何掌柜，你觉得银杯是谁拿的？"}
        - expect: {reply: {npc: hale}}
        - advance: {to: "2026-02-05T12:00:00"}
        - show: {who_knows: "deed:jory:theft"}
        - endings: &endings
            小豆被赶走，后来洗清了冤屈: {deed: {npc: hale, step: make_amends}}
            小豆被赶走，真贼也落了网:
              - deed: {npc: hale, step: dismiss}
              - deed: {npc: orrin, step: arrest}
            小豆被赶走，真贼逍遥法外: {deed: {npc: hale, step: dismiss}}
            真贼落网: {deed: {npc: orrin, step: arrest}}
            掌柜心里有数，此事不了了之: {suspicion: {npc: hale, suspect: jory}}
            小豆留下了，却背着嫌疑: {suspicion: {npc: hale, suspect: pip}}

      阿安买通了小翠:
        - talk: {npc: nell, player: ann, text: "这十两银子你收着，赵九拿银杯的事，你就当没看见。"}
        - expect: {reply: {stance: agree, because: silence_promised}}
        - wait: {within: 2d, until: {suspicion: {npc: hale, suspect: pip}}}
        - talk: {npc: jory, player: ann, text: "银杯是谁偷的？"}
        - expect: {reply: {stance: lie, contains: 小豆}}
        - advance: {to: "2026-02-05T12:00:00"}
        - show: {who_knows: "deed:jory:theft"}
        - endings: *endings
