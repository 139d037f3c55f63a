-- The game's day and time as a date. It cannot be read while mods load.
local DAY = 86400
local FIRST_DAY = 946684800 -- 2000-01-01

function townsfolk.now()
	local days = minetest.get_day_count() + minetest.get_timeofday()
	return os.date("!%Y-%m-%dT%H:%M:%S", FIRST_DAY + math.floor(days * DAY))
end

-- How much game time passes in a real day.
function townsfolk.player_day()
	return ("%dd"):format(math.max(1, math.floor(tonumber(minetest.settings:get("time_speed")) or 72)))
end
