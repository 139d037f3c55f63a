-- One request to this world's routes. The callback gets the status, which is 0 for no answer, and a table.
local http, url, key = ...

local TIMEOUT_SECONDS = 60

function townsfolk.escape(id)
	return (id:gsub("[^%w_.-]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

local base = url:gsub("/+$", "") .. "/v1/worlds/" .. townsfolk.escape(townsfolk.world)

local function call(method, path, body, callback)
	local is_read = method == "GET"
	http.fetch({
		url = base .. path,
		timeout = TIMEOUT_SECONDS,
		-- Luanti has no PATCH.
		method = is_read and "GET" or "POST",
		data = not is_read and (body and next(body) and minetest.write_json(body) or "{}") or nil,
		extra_headers = {
			"Content-Type: application/json",
			"X-HTTP-Method-Override: " .. method,
			key and "Authorization: Bearer " .. key,
		},
	}, function(result)
		local answer = result.succeeded and result.data:sub(1, 1) == "{" and minetest.parse_json(result.data)
		if answer or result.code == 204 then
			callback(result.code, answer or {})
		else
			callback(0, {detail = "No answer from Townsfolk at " .. url .. "."})
		end
	end)
end

townsfolk.ask = call
return call
