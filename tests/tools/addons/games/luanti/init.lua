-- Plays the test's orders. A server with no client has no players, so Ann is a stand-in with a player's methods.
local folder = minetest.get_worldpath()
local HOMES = {bram = vector.new(0, 1, 0), mira = vector.new(30, 1, 0), odo = vector.new(160, 1, 0)}

local ann = {position = HOMES.bram, held = ItemStack("puppet:apple 5")}
function ann.is_player() return true end
function ann.get_player_name() return "Ann" end
function ann.get_pos() return ann.position end
function ann.get_wielded_item() return ItemStack(ann.held) end
function ann.set_wielded_item(_, stack) ann.held = stack end

local function tell(note)
	local file = io.open(folder .. "/notes", "a")
	file:write(minetest.write_json(note), "\n")
	file:close()
end

function minetest.get_player_by_name(name) return name == "Ann" and ann or nil end
function minetest.chat_send_player(_, text) tell({said = text}) end

minetest.register_craftitem("puppet:apple", {description = minetest.colorize("red", "Apple") .. "\nCrisp"})
minetest.register_node("puppet:stone", {description = minetest.get_translator("puppet")("Stone")})
minetest.register_alias("mapgen_singlenode", "puppet:stone")
townsfolk.register_on_result(function(_, result)
	if result.errors then
		tell({rejected = result.errors[1].message})
	end
end)

local function body_of(id)
	ann.position = HOMES[id]
	return minetest.get_objects_inside_radius(HOMES[id], 3)[1]:get_luaentity()
end

local function command(name, text)
	return minetest.registered_chatcommands[name].func("Ann", text)
end

local is_trading, trades, done = false, 0, 0
local orders = {
	found = function()
		for id, home in pairs(HOMES) do
			ann.position = home
			command("villager", id:gsub("^.", string.upper) .. ": A villager.")
		end
	end,
	say = function(order)
		ann.position = HOMES[order.npc]
		for _, callback in ipairs(minetest.registered_on_chat_messages) do
			if callback("Ann", order.text) then
				break
			end
		end
	end,
	punch = function(order) body_of(order.npc):on_punch(ann, 1, nil, nil, 1) end,
	give = function(order) body_of(order.npc):on_rightclick(ann) end,
	dig = function(order)
		for _, callback in ipairs(minetest.registered_on_dignodes) do
			callback(HOMES[order.npc], {name = "puppet:stone"}, ann)
		end
	end,
	slip = function() townsfolk.report({kind = "gift", actor = townsfolk.player("Ann"), target = "brm"}) end,
	blunder = function()
		townsfolk.report({type = "gift"})
		townsfolk.add_villager("nameless", vector.offset(HOMES.mira, 5, 0, 0), {name = "X", age = 3})
	end,
	trade = function(order) is_trading = order.on end,
	next_day = function()
		minetest.set_timeofday(0.99)
		minetest.set_timeofday(0.98)
	end,
	save = function(order) command("townsfolk", "save " .. order.slot) end,
	load = function(order) command("townsfolk", "load " .. order.slot) end,
	remove = function(order) command("townsfolk", "remove " .. order.npc) end,
	status = function() end,
	quit = function() minetest.request_shutdown() end,
}

local function is_ready()
	local is_loaded = true
	for _, home in pairs(HOMES) do
		minetest.forceload_block(home, true)
		minetest.emerge_area(home, home)
		is_loaded = is_loaded and minetest.compare_block_status(home, "active")
	end
	return is_loaded
end

local has_begun = false
minetest.register_globalstep(function()
	has_begun = has_begun or is_ready()
	if not has_begun then
		return
	end
	if is_trading then
		trades = trades + 1
		townsfolk.report({kind = "trade", actor = townsfolk.player("Ann"), target = "odo", witnesses = {}})
	end
	local file = io.open(("%s/order-%d"):format(folder, done))
	if file then
		local order = minetest.parse_json(file:read("*a"))
		file:close()
		orders[order.name](order)
		tell({done = done, trades = trades, pending = townsfolk.status().pending, held = ann.held:get_count()})
		done = done + 1
	end
end)
