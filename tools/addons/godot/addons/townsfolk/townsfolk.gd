# One world of a Townsfolk server. No call waits: writes are queued, and sent in order until acknowledged.
extends Node

# An item of the feed, such as a reply.
signal item_received(item)
# An event or a write is stored. An event's result has its `reply`, if it asked for one.
signal applied(entry, result)
# One that the server will never take.
signal rejected(entry, why)
# The server is out of reach, busy, or refuses the key. Nothing is lost.
signal delayed(why)

const Json := preload("json.gd")
const Outbox := preload("outbox.gd")
const EVENTS_IN_A_BATCH := 200
const MOST_PENDING := 20000
const FIRST_PAUSE := 0.25
const LONGEST_PAUSE := 5.0
const TIMEOUT_SECONDS := 60
const BYTES_IN_A_FRAME := 65536
const POLL := "/outputs?wait=25&after="
const PASSING := [0, 401, 403, 408, 429, 502, 503, 504]

var _base: String
var _headers: PoolStringArray
var _spec: Dictionary
var _outbox: Outbox
var _generation := -1
# The game's time, and the last that was queued as a move of the clock.
var _now := ""
var _queued_now := ""
var _batch_size := EVENTS_IN_A_BATCH
var _is_second_try := false
var _is_sending := false
var _is_polling := false
var _pause := FIRST_PAUSE
var _send_at := 0
var _poll_at := 0
var _crypto := Crypto.new()


func _init() -> void:
	pause_mode = PAUSE_MODE_PROCESS


# Call it once. `spec` counts only if the world has to be created.
func open(url: String, world: String, key := "", spec := {}) -> void:
	assert(_outbox == null)
	_base = url.rstrip("/") + "/v1/worlds/" + world.percent_encode()
	_headers = PoolStringArray(["Content-Type: application/json"])
	if key:
		_headers.append("Authorization: Bearer " + key)
	_spec = spec
	_outbox = Outbox.new("user://townsfolk-%s.jsonl" % _base.md5_text())


# Returns the event's id, or "" if it is rejected at once.
func report(event: Dictionary) -> String:
	if pending() >= MOST_PENDING:
		emit_signal("rejected", {"event": event}, "%d are waiting already." % MOST_PENDING)
		return ""
	event = event.duplicate()
	event.id = event.get("id", _crypto.generate_random_bytes(12).hex_encode())
	if _now and not event.has("at"):
		event.at = _now
	return event.id if _push({"event": event}) else ""


# The reply comes as an item, with the id that this returns among its `answers`.
func say(npc: String, player: String, text: String) -> String:
	return report({"kind": "say", "actor": player, "target": npc, "text": text, "reply": true})


func put_npc(id: String, definition: Dictionary) -> void:
	write(HTTPClient.METHOD_PUT, "/npcs/" + id.percent_encode(), definition)


# It may be called each frame: later events bear this time, and the clock moves when nothing else waits.
func advance_to(time: String) -> void:
	_now = time


func save_slot(slot: String) -> void:
	_queue_clock()
	_push_pinned("save", HTTPClient.METHOD_PUT, "/saves/" + slot.percent_encode(), {})


func load_slot(slot: String) -> void:
	_now = ""
	_queued_now = ""
	_push_pinned("load", HTTPClient.METHOD_POST, "/saves/%s/load" % slot.percent_encode(), {})


# Any write that may safely be sent twice.
func write(method: int, path: String, body := {}) -> void:
	_push({"method": method, "path": path, "body": body})


func pending() -> int:
	return _outbox.entries.size()


# One try, past the queue. It completes with {"status", "body"}, and the status is 0 for no answer.
func ask(method: int, path: String, body = null) -> Dictionary:
	var http := HTTPRequest.new()
	http.timeout = TIMEOUT_SECONDS
	http.download_chunk_size = BYTES_IN_A_FRAME
	add_child(http)
	var answer := {"status": 0, "body": {"detail": "No answer from %s." % _base}}
	if http.request(_base + path, _headers, true, method, "" if body == null else Json.write(body)) == OK:
		var done: Array = yield(http, "request_completed")
		var text: String = "{}" if done[1] == 204 else done[3].get_string_from_utf8()
		if done[0] == HTTPRequest.RESULT_SUCCESS and text.begins_with("{") and validate_json(text) == "":
			answer = {"status": done[1], "body": parse_json(text)}
	else:
		yield(get_tree(), "idle_frame")
	http.queue_free()
	return answer


func _process(_delta: float) -> void:
	if _outbox == null:
		return
	if not pending():
		_queue_clock()
	var now := OS.get_ticks_msec()
	if not _is_sending and now >= _send_at and (_generation < 0 or pending()):
		_take_turn()
	if not _is_polling and now >= _poll_at and _generation >= 0 and not _outbox.loads:
		_poll()


func _push(entry: Dictionary) -> bool:
	if not Json.is_writable(entry):
		emit_signal("rejected", entry, "It holds a number that JSON lacks, such as NAN.")
		return false
	_outbox.push(entry)
	return true


func _queue_clock() -> void:
	if _now != _queued_now:
		_queued_now = _now
		_push_pinned("clock", HTTPClient.METHOD_POST, "/clock/advance", {"at_least": _now})


func _push_pinned(kind: String, method: int, path: String, body: Dictionary) -> void:
	_outbox.push({"kind": kind, "method": method, "path": path, "body": body})


func _take_turn() -> void:
	_is_sending = true
	var trouble: String = yield(_open_world() if _generation < 0 else _send(), "completed")
	_is_sending = false
	if trouble:
		_send_at = OS.get_ticks_msec() + int(1000 * _pause)
		_pause = min(2 * _pause, LONGEST_PAUSE)
		emit_signal("delayed", trouble)
	else:
		_pause = FIRST_PAUSE


func _open_world() -> String:
	var world: Dictionary = yield(ask(HTTPClient.METHOD_GET, ""), "completed")
	if world.status == 404:
		_outbox.move_cursor("")
		world = yield(ask(HTTPClient.METHOD_PUT, "", _spec), "completed")
	if world.status != 200:
		return _cause(world)
	if not _outbox.cursor:
		var page: Dictionary = yield(ask(HTTPClient.METHOD_GET, "/outputs?after=latest"), "completed")
		if page.status != 200:
			return _cause(page)
		_outbox.move_cursor(page.body.next)
	_generation = int(world.body.generation)
	return ""


func _send() -> String:
	var sent := []
	var events := []
	for entry in _outbox.entries:
		if not entry.has("event") or sent.size() == _batch_size:
			break
		sent.append(entry)
		events.append(entry.event)
	var request: Dictionary = _outbox.entries[0].duplicate(true)
	if sent:
		var batch := {"events": events, "partial": true}
		request = {"kind": "events", "method": HTTPClient.METHOD_POST, "path": "/events", "body": batch}
	else:
		sent = [_outbox.entries[0]]
	if request.has("kind"):
		request.body.generation = _generation
	var answer: Dictionary = yield(ask(int(request.method), request.path, request.body), "completed")
	if answer.status in PASSING:
		return _cause(answer)
	if answer.status in [404, 409] and not _is_second_try:
		# The world may have been deleted, or a save loaded.
		_generation = -1
		_is_second_try = true
	elif answer.status >= 300 and sent.size() > 1:
		_batch_size = sent.size() >> 1
	else:
		_settle(sent, answer)
	return ""


func _settle(sent: Array, answer: Dictionary) -> void:
	if sent[0].get("kind") == "load" and answer.status == 200:
		_generation = int(answer.body.generation)
		_outbox.move_cursor(answer.body.cursor)
	_outbox.drop(sent.size())
	_batch_size = int(min(2 * _batch_size, EVENTS_IN_A_BATCH))
	_is_second_try = false
	if answer.status >= 300:
		emit_signal("rejected", sent[0], _cause(answer))
		return
	for position in sent.size():
		var result: Dictionary = answer.body.results[position] if sent[0].has("event") else answer.body
		if result.has("errors"):
			emit_signal("rejected", sent[position], result.errors[0].message)
		else:
			emit_signal("applied", sent[position], result)


func _poll() -> void:
	_is_polling = true
	var after := _outbox.cursor
	var page: Dictionary = yield(ask(HTTPClient.METHOD_GET, POLL + after), "completed")
	if page.status == 409:
		push_warning("Townsfolk's feed goes on from now. " + _cause(page))
		page = yield(ask(HTTPClient.METHOD_GET, "/outputs?after=latest"), "completed")
	_is_polling = false
	if page.status != 200:
		_poll_at = OS.get_ticks_msec() + int(1000 * LONGEST_PAUSE / 2)
	# Otherwise its items tell of a future that a load undoes.
	elif after == _outbox.cursor and not _outbox.loads:
		_outbox.move_cursor(page.body.next)
		for item in page.body.items:
			if not _outbox.loads:
				emit_signal("item_received", item)


func _cause(answer: Dictionary) -> String:
	return str(answer.body.get("detail", "The server answers %d." % answer.status))
