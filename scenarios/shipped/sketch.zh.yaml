name: 只凭几句话
world: {seed: 1, language: zh}
cast:
  players:
    ann: {name: 阿安}
    cy: {name: 小赛}
steps:
  - note: 阿安给出一个名字、他对她的称呼、一句话，和一段粘贴来的聊天。
  - sketch:
      npc: grandad
      name: 爷爷
      player: ann
      address: 丫头
      line: 丫头，路上慢点哈
      chat: |
        爷爷 2021-03-12 09:14
        丫头早上好呀
        阿安 2021-03-12 09:20
        早！我下周一去面包店上班。
        爷爷 2021-03-12 09:21
        哎呀那可太好啦
        爷爷 2021-03-12 09:22
        你吃饭了吗？
        阿安 2021-03-12 18:02
        菜园怎么样了？
        爷爷 2021-03-12 18:30
        哎呀西红柿都搬进大棚啦
        爷爷 2021-03-12 18:31
        仓房钥匙我放在蓝花盆底下啦
  - talk: {npc: grandad, player: ann, text: 你好！}
  - expect: {reply: {contains: 丫头}}

  - note: 这段聊天是他最初的记忆，不会淡去。
  - advance: 60d
  - talk: {npc: grandad, player: ann, text: 仓房钥匙在哪儿？}
  - expect: {reply: {contains: 蓝花盆, manner: warm}}
  - talk: {npc: grandad, player: ann, text: 再见。}
  - expect: {reply: {contains: 路上慢点}}

  - note: 别的玩家听得到他的口气，听不到聊天的内容。
  - talk: {npc: grandad, player: cy, text: 仓房钥匙在哪儿？}
  - expect: {reply: {lacks: 蓝花盆}}
