# What the server has yet to acknowledge, in order, and the feed's cursor.
# Each change is a line added to a file, so both outlast the game.
extends Reference

const Json := preload("json.gd")
const LINES_BEFORE_TIDYING := 1000

# Each is {"event"}, or a write: {"method", "path", "body", "kind"}.
var entries := []
var cursor := ""
var loads := 0

var _path: String
var _lines := 0


func _init(path: String) -> void:
	_path = path
	var file := File.new()
	if file.open(path, File.READ) == OK:
		for line in file.get_as_text().split("\n", false):
			_lines += 1
			# A crash may have cut the last one short.
			if validate_json(line) == "":
				_apply(parse_json(line))


func push(entry: Dictionary) -> void:
	_note({"push": entry.duplicate(true)})


func drop(count: int) -> void:
	_note({"drop": count})


func move_cursor(to: String) -> void:
	if to != cursor:
		_note({"cursor": to})


func _apply(change: Dictionary) -> void:
	cursor = change.get("cursor", cursor)
	if change.has("push"):
		entries.append(change.push)
		loads += int(change.push.get("kind") == "load")
	for _each in range(int(change.get("drop", 0))):
		loads -= int(entries.pop_front().get("kind") == "load")


func _note(change: Dictionary) -> void:
	_apply(change)
	_lines += 1
	var file := File.new()
	var is_afresh := entries.empty() and _lines > LINES_BEFORE_TIDYING
	if file.open(_path, File.READ_WRITE if file.file_exists(_path) and not is_afresh else File.WRITE) != OK:
		push_error("Townsfolk cannot write %s, so what is pending will not outlast the game." % _path)
		return
	if is_afresh:
		change = {"cursor": cursor}
		_lines = 0
	file.seek_end()
	file.store_string("\n" + Json.write(change))
	file.close()
