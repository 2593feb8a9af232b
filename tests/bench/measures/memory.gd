extends "../measure.gd"

const ResidentMemory := preload("../resident_memory.gd")


func run(actors: int) -> void:
	table.heading("Memory (resident size)")
	if ResidentMemory.bytes() == 0:
		print("  measured on Linux only")
		return
	# The first copy fills the holes that loading the scene files left in the heap.
	var levels := [level_of(actors, Workshop.PLAIN), level_of(actors, Workshop.PLAIN)]
	levels.append(level_of(actors))
	var sizes := []
	for level: Level in levels:
		var before := ResidentMemory.bytes()
		level.enter()
		await wait_until_asleep(level)
		sizes.append((ResidentMemory.bytes() - before) / 1024.0 / actors)
	await time_reset("WSRF", levels[2])
	table.figure("without state nodes", sizes[1], "KB an actor")
	table.figure("with state nodes", sizes[2], "KB an actor")
	table.at_most("WSRF's share, state node included", sizes[2] - sizes[1], "KB an actor", 3.5)
	for level: Level in levels:
		level.discard()
