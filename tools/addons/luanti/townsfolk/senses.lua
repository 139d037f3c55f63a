-- What villagers see and hear players do.
local FIST, DEADLY_DAMAGE = 0.4, 10
local SECONDS_BETWEEN_PUNCHES, SECONDS_BETWEEN_DIGS = 1, 10
local WORDING = {
	en = {locale = "en", thing = "the %s", dug = "dug up {object}"},
	zh = {locale = "zh_CN", thing = "%s", dug = "挖走了{object}"},
}

local wording = WORDING[townsfolk.language] or WORDING.en
local last_seen = {}

-- Players and villagers share one set of ids.
function townsfolk.player(name)
	return {id = "player:" .. name, name = name, type = "player"}
end

local function is_player(object)
	return object and object:is_player()
end

-- A held mouse button is one deed, not twenty.
local function is_fresh(what, seconds)
	if last_seen[what] then
		return false
	end
	last_seen[what] = true
	minetest.after(seconds, function() last_seen[what] = nil end)
	return true
end

local function name_of(stack)
	local name = minetest.get_translated_string(wording.locale, stack:get_short_description())
	return wording.thing:format((name:find("%S") and name or stack:get_name()):lower())
end

local function report(kind, player, position, event)
	event.kind, event.actor = kind, townsfolk.player(player:get_player_name())
	event.witnesses = townsfolk.villagers_near(position)
	return (event.target or #event.witnesses > 0) and townsfolk.report(event)
end

function townsfolk.punched(id, position, player, damage)
	if is_player(player) and is_fresh(player:get_player_name() .. " punch " .. id, SECONDS_BETWEEN_PUNCHES) then
		local intensity = math.min(1, FIST + math.max(0, damage or 0) / DEADLY_DAMAGE)
		report("attack", player, position, {target = id, intensity = intensity, reply = true})
	end
end

function townsfolk.offered(id, position, player)
	if not is_player(player) then
		return
	end
	local stack = player:get_wielded_item()
	if stack:is_empty() then
		report("greet", player, position, {target = id, reply = true})
	elseif report("gift", player, position, {target = id, object = name_of(stack), reply = true}) then
		stack:take_item()
		player:set_wielded_item(stack)
	end
end

minetest.register_on_dignode(function(position, node, player)
	if is_player(player) and #townsfolk.villagers_near(position) > 0
			and is_fresh(player:get_player_name() .. " dig", SECONDS_BETWEEN_DIGS) then
		report("observe", player, position, {text = wording.dug, object = name_of(ItemStack(node.name))})
	end
end)

minetest.register_on_chat_message(function(name, message)
	local player = minetest.get_player_by_name(name)
	if player and message:find("%S") then
		report("say", player, player:get_pos(), {text = message, reply = true})
	end
end)
