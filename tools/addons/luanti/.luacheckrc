std = "luajit"
globals = {"townsfolk"}
read_globals = {"minetest", "vector", "ItemStack", "SecureRandom", table = {fields = {"copy"}}}
