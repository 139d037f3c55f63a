-- The game's day and time as a date. It cannot be read while mods load.
local storage = ...

local DAY = 86400
local FIRST_DAY = 946684800 -- 2000-01-01

function townsfolk.now()
	local days = storage:get_int("days_ahead") + minetest.get_day_count() + minetest.get_timeofday()
	return os.date("!%Y-%m-%dT%H:%M:%S", FIRST_DAY + math.floor(days * DAY))
end

local function noon_of(time)
	local year, month, day = time:match("^(%d+)-(%d+)-(%d+)")
	return os.time({year = year, month = month, day = day})
end

-- For a world that has a calendar of its own: the game goes on from its next day.
function townsfolk.align_clock(world_now)
	local days = math.floor((noon_of(world_now) - noon_of(townsfolk.now())) / DAY + 0.5) + 1
	storage:set_int("days_ahead", storage:get_int("days_ahead") + days)
end

-- How much game time passes in a real day.
function townsfolk.player_day()
	return ("%dd"):format(math.max(1, math.floor(tonumber(minetest.settings:get("time_speed")) or 72)))
end
