-- What the server has yet to acknowledge, in order. It is saved with the Luanti world.
-- An entry is {event = ...}, or a write: {method = ..., path = ..., body = ..., kind = ...}.
local storage = ...

local outbox = {loads = 0}
local entries = {}
local first, after = storage:get_int("outbox_first"), storage:get_int("outbox_after")

local function hold(number, entry)
	entries[number] = entry
	outbox.loads = outbox.loads + (entry.kind == "load" and 1 or 0)
end

for number = first, after - 1 do
	hold(number, minetest.deserialize(storage:get_string("outbox_" .. number)))
end

function outbox.size()
	return after - first
end

function outbox.at(position)
	return entries[first + position - 1]
end

function outbox.push(entry)
	storage:set_string("outbox_" .. after, minetest.serialize(entry))
	hold(after, table.copy(entry))
	after = after + 1
	storage:set_int("outbox_after", after)
end

-- Not while a request is under way.
function outbox.push_ahead(entry)
	first = first - 1
	storage:set_string("outbox_" .. first, minetest.serialize(entry))
	hold(first, table.copy(entry))
	storage:set_int("outbox_first", first)
end

function outbox.drop(count)
	for number = first, first + count - 1 do
		outbox.loads = outbox.loads - (entries[number].kind == "load" and 1 or 0)
		entries[number] = nil
		storage:set_string("outbox_" .. number, "")
	end
	first = first + count
	storage:set_int("outbox_first", first)
end

return outbox
