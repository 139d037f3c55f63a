extends Reference


# Godot's own `to_json` leaves control characters raw, and writes "\v", which JSON lacks.
static func write(value) -> String:
	var parts := to_json(value).split("\\\\")
	for position in parts.size():
		parts[position] = parts[position].replace("\\v", " ")
	var text := parts.join("\\\\")
	for code in range(1, 32):
		text = text.replace(char(code), "\\u%04x" % code)
	return text


# NAN and INF are not.
static func is_writable(value) -> bool:
	return validate_json(write(value)) == ""
