-- Follows the world's feed by long-poll. The cursor is saved with the Luanti world.
local outbox, call, storage = ...

local POLL = "/outputs?wait=25&after="
local PAUSE = 2

local on_item, is_busy, wait = {}, false, 0

function townsfolk.register_on_item(callback)
	table.insert(on_item, callback)
end

local function take(after, status, page)
	is_busy = false
	if outbox.loads > 0 or after ~= storage:get_string("cursor") then
		return -- These items tell of a future that a load undoes.
	elseif status == 409 then
		minetest.log("warning", "[townsfolk] The feed goes on from now. " .. page.detail)
		is_busy = true
		return call("GET", "/outputs?after=latest", nil, function(...) take(after, ...) end)
	elseif status ~= 200 then
		wait = PAUSE
		return
	end
	storage:set_string("cursor", page.next)
	for _, item in ipairs(page.items) do
		for _, callback in ipairs(on_item) do
			callback(item)
		end
	end
end

minetest.register_globalstep(function(seconds)
	wait = wait - seconds
	if not is_busy and wait <= 0 and outbox.loads == 0 and townsfolk.status().is_open then
		local after = storage:get_string("cursor")
		is_busy = true
		call("GET", POLL .. after, nil, function(...) take(after, ...) end)
	end
end)
