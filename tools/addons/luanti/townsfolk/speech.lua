-- Shows what villagers say in the chat of the player whom it is for.
local storage = ...

local S = minetest.get_translator("townsfolk")
local LINES_KEPT = 10

local function name_in(id)
	return id and id:match("^player:(.+)")
end

-- One who has left reads it on coming back.
local function show(name, text)
	if minetest.get_player_by_name(name) then
		return minetest.chat_send_player(name, text)
	end
	local unread = minetest.deserialize(storage:get_string("unread_" .. name)) or {}
	table.insert(unread, text)
	storage:set_string("unread_" .. name, minetest.serialize({unpack(unread, math.max(1, #unread - LINES_KEPT + 1))}))
end

minetest.register_on_joinplayer(function(player)
	local name = player:get_player_name()
	for _, text in ipairs(minetest.deserialize(storage:get_string("unread_" .. name)) or {}) do
		minetest.chat_send_player(name, text)
	end
	storage:set_string("unread_" .. name, "")
end)

local function speak(name, item)
	local delay = 0
	for _, line in ipairs(item.lines) do
		local speaker = line.npc or item.npc
		delay = delay + line.delay
		minetest.after(delay, show, name, ("<%s> %s"):format(townsfolk.name_of(speaker) or speaker, line.text))
	end
end

townsfolk.register_on_item(function(item)
	if item.type == "care" then
		minetest.log("warning", ("[townsfolk] %s may be in danger (%s)."):format(item.player, item.level))
	elseif item.status == "silent" and name_in(item.player) and townsfolk.name_of(item.npc) then
		show(name_in(item.player), S("@1 says nothing.", townsfolk.name_of(item.npc)))
	elseif item.lines then
		for _, player in ipairs(item.players or {item.player}) do
			if name_in(player) then
				speak(name_in(player), item)
			end
		end
	end
end)

townsfolk.register_on_result(function(_, result)
	local reply = result.reply
	if reply and reply.status == "later" and name_in(reply.player) and townsfolk.name_of(reply.npc) then
		show(name_in(reply.player), S("@1 does not answer yet.", townsfolk.name_of(reply.npc)))
	end
end)
