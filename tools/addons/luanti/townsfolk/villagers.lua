-- The villagers: their definitions, and their bodies in the world.
local storage = ...

local NEIGHBOURHOOD = 60
local NEIGHBOURS = 6
local CLOSENESS = 0.9
local MOST_VILLAGERS = 1000
local RETRY_SECONDS = 5

-- By id: {definition = ..., home = position, accepted = the last definition that the server took}.
local villagers = minetest.deserialize(storage:get_string("villagers")) or {}

local function path_of(id)
	return "/npcs/" .. townsfolk.escape(id)
end

local function neighbours_of(id)
	local near, distance = {}, {}
	for other, villager in pairs(villagers) do
		distance[other] = vector.distance(villager.home, villagers[id].home)
		if other ~= id and distance[other] <= NEIGHBOURHOOD then
			table.insert(near, other)
		end
	end
	table.sort(near, function(a, b) return distance[a] < distance[b] end)
	return {unpack(near, 1, math.min(#near, NEIGHBOURS))}
end

local function ties_of(id)
	local ties = {}
	for _, other in ipairs(neighbours_of(id)) do
		table.insert(ties, {npc = id, to = other, closeness = CLOSENESS})
		table.insert(ties, {npc = other, to = id, closeness = CLOSENESS})
	end
	return {method = "POST", path = "/ties", body = {ties = ties}}
end

-- The definitions first, since a tie needs its holder.
local function writes_for(some)
	local writes = {}
	for id, villager in pairs(some) do
		table.insert(writes, 1, {method = "PUT", path = path_of(id), body = villager.definition})
		table.insert(writes, ties_of(id))
	end
	return writes
end

local function define(some)
	for _, write in ipairs(writes_for(some)) do
		townsfolk.write(write.method, write.path, write.body)
	end
end

local function store()
	storage:set_string("villagers", minetest.serialize(villagers))
end

-- For an id that is there already, it changes the definition and keeps the life and the body.
function townsfolk.add_villager(id, position, definition)
	local earlier = villagers[id]
	villagers[id] = {definition = table.copy(definition), home = earlier and earlier.home or position}
	villagers[id].accepted = earlier and earlier.accepted
	if not earlier and not minetest.add_entity(position, "townsfolk:villager", id) then
		villagers[id] = nil
		return false
	end
	store()
	define({[id] = villagers[id]})
	return true
end

function townsfolk.remove_villager(id)
	villagers[id] = nil
	store()
	townsfolk.write("DELETE", path_of(id))
end

function townsfolk.name_of(id)
	return villagers[id] and villagers[id].definition.name
end

-- Their ids, nearest first.
function townsfolk.villagers_near(position)
	local near, distance = {}, {}
	for _, object in ipairs(minetest.get_objects_inside_radius(position, townsfolk.range)) do
		local id = (object:get_luaentity() or {}).townsfolk_id
		if villagers[id] and not distance[id] then
			distance[id] = vector.distance(position, object:get_pos())
			table.insert(near, id)
		end
	end
	table.sort(near, function(a, b) return distance[a] < distance[b] end)
	return near
end

-- A save from before a villager came does not know it.
local function define_the_missing()
	townsfolk.ask("GET", "/npcs?limit=" .. MOST_VILLAGERS, nil, function(status, page)
		if status ~= 200 then
			return minetest.after(RETRY_SECONDS, define_the_missing)
		end
		local missing = table.copy(villagers)
		for _, npc in ipairs(page.items) do
			missing[npc.id] = nil
		end
		define(missing)
	end)
end

townsfolk.register_on_created(function() return writes_for(villagers) end)
townsfolk.register_on_item(function(item)
	if item.type == "load" then
		define_the_missing()
	end
end)
townsfolk.register_on_result(function(entry, result)
	if entry.kind == "load" then
		define_the_missing()
	end
	for id, villager in pairs(entry.method == "PUT" and villagers or {}) do
		if entry.path == path_of(id) then
			if not result.errors then
				villager.accepted = entry.body
			elseif villager.accepted then
				villager.definition = villager.accepted
			else
				-- One that the server does not know would have every event near it refused.
				villagers[id] = nil
			end
			store()
		end
	end
end)

minetest.register_entity("townsfolk:villager", {
	initial_properties = {
		visual = "upright_sprite",
		visual_size = {x = 1, y = 2},
		textures = {"townsfolk_villager.png", "townsfolk_villager.png"},
		physical = true,
		collisionbox = {-0.3, -1, -0.3, 0.3, 0.8, 0.3},
	},
	on_activate = function(self, id)
		self.townsfolk_id = id
		self.object:set_acceleration({x = 0, y = -10, z = 0})
	end,
	get_staticdata = function(self)
		return self.townsfolk_id
	end,
	on_step = function(self)
		local name = townsfolk.name_of(self.townsfolk_id)
		if not name then
			self.object:remove()
		elseif name ~= self.shown then
			self.shown = name
			self.object:set_nametag_attributes({text = name})
		end
	end,
	on_punch = function(self, puncher, _, _, _, damage)
		townsfolk.punched(self.townsfolk_id, self.object:get_pos(), puncher, damage)
		return true -- It takes no harm.
	end,
	on_rightclick = function(self, clicker)
		townsfolk.offered(self.townsfolk_id, self.object:get_pos(), clicker)
	end,
})
