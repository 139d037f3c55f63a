# Plays the test's orders.
extends Node

var folder := OS.get_environment("PUPPET_FOLDER")
var is_trading := false
var trades := 0
var done := 0


func _ready() -> void:
	Engine.target_fps = 30
	Townsfolk.connect("item_received", self, "_on_item")
	Townsfolk.connect("rejected", self, "_on_rejected")
	var spec := {"start": "2026-03-02T08:00:00", "seed": 1}
	var world := OS.get_environment("PUPPET_WORLD").percent_decode()
	Townsfolk.open(OS.get_environment("PUPPET_URL"), world, OS.get_environment("PUPPET_KEY"), spec)


func _on_item(item: Dictionary) -> void:
	if item.type == "reply":
		for line in item.lines:
			_tell({"said": "<%s> %s" % [item.npc.capitalize(), line.text]})


func _on_rejected(_entry: Dictionary, why: String) -> void:
	_tell({"rejected": why})


func _tell(note: Dictionary) -> void:
	var file := File.new()
	file.open(folder + "/notes", File.READ_WRITE)
	file.seek_end()
	file.store_line(to_json(note))
	file.close()


func _process(_delta: float) -> void:
	if is_trading:
		trades += 1
		Townsfolk.advance_to("2026-03-02T08:%02d:%02d" % [trades / 60, trades % 60])
		Townsfolk.report({"kind": "trade", "actor": "player:Ann", "target": "odo", "witnesses": []})
	var file := File.new()
	if file.open("%s/order-%d" % [folder, done], File.READ) == OK:
		_obey(parse_json(file.get_as_text()))
		_tell({"done": done, "trades": trades, "pending": Townsfolk.pending()})
		done += 1


func _obey(order: Dictionary) -> void:
	match order.name:
		"found":
			Townsfolk.put_npc("bram", {"name": "Bram", "ties": {"mira": {"closeness": 0.9}}})
			Townsfolk.put_npc("mira", {"name": "Mira", "ties": {"bram": {"closeness": 0.9}}})
			Townsfolk.put_npc("odo", {"name": "Odo"})
			Townsfolk.write(HTTPClient.METHOD_PUT, "/players/player:Ann", {"name": "Ann"})
		"say":
			Townsfolk.say(order.npc, "player:Ann", order.text)
		"punch":
			Townsfolk.report({"kind": "attack", "actor": "player:Ann", "target": order.npc})
		"slip":
			Townsfolk.report({"kind": "gift", "actor": "player:Ann", "target": "bram", "intensity": NAN})
			Townsfolk.report({"kind": "gift", "actor": "player:Ann", "target": "brm"})
		"trade":
			is_trading = order.on
		"next_day":
			Townsfolk.advance_to("2026-03-%02dT08:00:00" % (2 + order.day))
		"save":
			Townsfolk.save_slot(order.slot)
		"load":
			Townsfolk.load_slot(order.slot)
		"quit":
			get_tree().quit()
