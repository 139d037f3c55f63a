local http = minetest.request_http_api()
assert(http, "Townsfolk needs HTTP. Add `secure.http_mods = townsfolk` to minetest.conf.")

local storage = minetest.get_mod_storage()

local function setting(name, default)
	local value = minetest.settings:get("townsfolk." .. name)
	return value and value ~= "" and value or default
end

-- No other mod may get hold of `http`, so the parts are handed it.
local function part(name, ...)
	return assert(loadfile(minetest.get_modpath("townsfolk") .. "/" .. name .. ".lua"))(...)
end

-- Ids start with it, since a counter would go back with the world after a crash.
local run = minetest.sha1(SecureRandom():next_bytes(16)):sub(1, 12)
if not storage:contains("world") then
	storage:set_string("world", "luanti-" .. run)
end

townsfolk = {
	world = setting("world", storage:get_string("world")),
	language = setting("language", "en"),
	range = tonumber(setting("range")) or 10,
}

local outbox = part("outbox", storage)
local call = part("wire", http, setting("url", "http://127.0.0.1:8750"), setting("key"))
part("clock", storage)
part("sender", outbox, call, storage, run)
part("feed", outbox, call, storage)
part("villagers", storage)
part("senses")
part("speech", storage)
part("commands")
