-- Chat commands for whoever runs the server.
local S = minetest.get_translator("townsfolk")

minetest.register_chatcommand("villager", {
	params = S("<name>[: <who they are>]"),
	description = S("Put a villager where you stand"),
	privs = {server = true},
	func = function(caller, text)
		local player = minetest.get_player_by_name(caller)
		local name, persona = text:gsub("：", ":", 1):match("^%s*([^:/]-)%s*:%s*(.*)$")
		name = name or text:match("^%s*([^:/]-)%s*$")
		if not player or not name or name == "" then
			return false
		end
		local definition = {name = name, persona = persona ~= "" and persona or nil}
		if not townsfolk.add_villager(name:lower(), vector.offset(player:get_pos(), 0, 1, 0), definition) then
			return false
		end
		return true, S("@1 lives here.", name)
	end,
})

local actions = {
	save = townsfolk.save,
	load = townsfolk.load,
	remove = function(name) townsfolk.remove_villager(name:lower()) end,
}
local asker

minetest.register_chatcommand("townsfolk", {
	params = S("[save <slot> | load <slot> | remove <name>]"),
	description = S("Show the link to Townsfolk, save or load the villagers' minds, or remove a villager"),
	privs = {server = true},
	func = function(caller, text)
		local action, argument = text:match("^(%a+)%s+([^/]*[^/%s])%s*$")
		if actions[action] then
			asker = caller
			actions[action](argument)
			return true
		elseif text ~= "" then
			return false
		end
		local status = townsfolk.status()
		return true, S("World @1. Waiting to be sent: @2.", townsfolk.world, status.pending) .. " " .. (status.trouble or "")
	end,
})

townsfolk.register_on_result(function(entry, result)
	if asker and (entry.kind or entry.method == "DELETE") then
		minetest.chat_send_player(asker, result.errors and result.errors[1].message or S("Done."))
		asker = nil
	end
end)
