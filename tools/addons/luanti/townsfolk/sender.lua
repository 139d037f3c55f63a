-- Sends the outbox, one request at a time, until each is acknowledged or refused for good.
local outbox, call, storage, run = ...

local EVENTS_IN_A_BATCH = 200
local MOST_PENDING = 20000
local FIRST_PAUSE, LONGEST_PAUSE = 0.25, 5
local CLOCK_SECONDS = 2
local GRUDGE_DELAY = "20s" -- Of real time. The usual hour suits letters, not a player who stands there.

local generation, trouble
local is_busy, is_second_try = false, false
local batch_size, made = EVENTS_IN_A_BATCH, 0
local pause, wait, since_clock = FIRST_PAUSE, 0, 0
local on_result, on_created = {}, {}

local function push(entry)
	-- It fails here, in the mod that is at fault, rather than when it is sent.
	assert(minetest.write_json(entry))
	outbox.push(entry)
end

function townsfolk.report(event)
	if outbox.size() >= MOST_PENDING then
		minetest.log("error", "[townsfolk] An event is dropped: " .. MOST_PENDING .. " are waiting already.")
		return nil
	end
	made, event = made + 1, table.copy(event)
	event.id, event.at = event.id or run .. "-" .. made, event.at or townsfolk.now()
	push({event = event})
	return event.id
end

function townsfolk.write(method, path, body)
	push({method = method, path = path, body = body})
end

function townsfolk.save(slot)
	push({method = "PUT", path = "/saves/" .. townsfolk.escape(slot), kind = "save"})
end

function townsfolk.load(slot)
	push({method = "POST", path = "/saves/" .. townsfolk.escape(slot) .. "/load", kind = "load"})
end

function townsfolk.status()
	return {pending = outbox.size(), is_open = generation ~= nil, trouble = trouble}
end

function townsfolk.register_on_result(callback)
	table.insert(on_result, callback)
end

-- The callback returns writes, which go before all that waits.
function townsfolk.register_on_created(callback)
	table.insert(on_created, callback)
end

local function back_off(answer)
	if answer.detail ~= trouble then
		minetest.log("warning", ("[townsfolk] %s Waiting: %d."):format(tostring(answer.detail), outbox.size()))
	end
	trouble, wait, pause = answer.detail, pause, math.min(2 * pause, LONGEST_PAUSE)
end

local function request(method, path, body, callback)
	is_busy = true
	call(method, path, body, function(status, answer)
		is_busy = false
		-- A wrong key is the operator's to mend, and must cost no event.
		if status == 0 or status == 401 or status == 403 or status == 408 or status == 429 or status > 500 then
			return back_off(answer)
		end
		pause, trouble = FIRST_PAUSE, nil
		callback(status, answer)
	end)
end

local function create()
	local rules = {
		player_day = townsfolk.player_day(),
		cast = {unknown_actors = "refuse"},
		reply = {grudge_delay = GRUDGE_DELAY},
	}
	request("PUT", "", {start = townsfolk.now(), language = townsfolk.language, rules = rules}, function(status, answer)
		if status ~= 200 then
			return back_off(answer)
		end
		storage:set_string("cursor", "0")
		for _, callback in ipairs(on_created) do
			local writes = callback()
			for position = #writes, 1, -1 do
				outbox.push_ahead(writes[position])
			end
		end
	end)
end

local function open()
	request("GET", "", nil, function(status, world)
		if status == 404 then
			create()
		elseif status ~= 200 then
			back_off(world)
		elseif storage:contains("cursor") then
			generation = world.generation
		else
			townsfolk.align_clock(world.now)
			request("GET", "/outputs?after=latest", nil, function(_, page)
				storage:set_string("cursor", page.next or "")
			end)
		end
	end)
end

local function tell(entry, result)
	if result.status == "rejected" then
		local what = entry.event and tostring(entry.event.kind) .. " event" or entry.method .. " " .. entry.path
		minetest.log("error", ("[townsfolk] The %s was rejected. %s"):format(what, result.errors[1].message))
	end
	for _, callback in ipairs(on_result) do
		callback(entry, result)
	end
end

local function take_answer(sent, status, answer)
	if (status == 404 or status == 409) and not is_second_try then
		-- The world may have been deleted, or a save loaded.
		generation, is_second_try = nil, true
		return
	elseif status >= 300 and #sent > 1 then
		batch_size = math.floor(#sent / 2)
		return
	end
	outbox.drop(#sent)
	batch_size, is_second_try = math.min(2 * batch_size, EVENTS_IN_A_BATCH), false
	if sent[1].kind == "load" and status == 200 then
		generation = answer.generation
		storage:set_string("cursor", answer.cursor)
	end
	local whole = status < 300 and {status = "applied"} or {status = "rejected", errors = {{message = answer.detail}}}
	for position, entry in ipairs(sent) do
		tell(entry, entry.event and answer.results and answer.results[position] or whole)
	end
end

local function send()
	local sent, events, head = {}, {}, outbox.at(1)
	while #sent < batch_size and (outbox.at(#sent + 1) or {}).event do
		table.insert(sent, outbox.at(#sent + 1))
		table.insert(events, sent[#sent].event)
	end
	if head.event then
		local batch = {events = events, partial = true, generation = generation}
		request("POST", "/events", batch, function(...) take_answer(sent, ...) end)
	else
		local body = head.kind and {generation = generation} or head.body
		request(head.method, head.path, body, function(...) take_answer({head}, ...) end)
	end
end

local function move_clock()
	since_clock = 0
	-- After a crash the game's clock is behind the server's.
	request("POST", "/clock/advance", {at_least = townsfolk.now()}, function(status, answer)
		if status ~= 200 then
			generation = nil
			back_off(answer)
		end
	end)
end

minetest.register_globalstep(function(seconds)
	wait, since_clock = wait - seconds, since_clock + seconds
	if is_busy or wait > 0 then
		return
	elseif not generation then
		open()
	elseif outbox.size() > 0 then
		send()
	elseif since_clock > CLOCK_SECONDS then
		move_clock()
	end
end)
