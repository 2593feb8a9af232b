extends "../measure.gd"

const ROUNDS := 7
const RESET := "a reset of the same actors, were they Resettable"


func run(actors: int) -> void:
	table.heading("Saving and loading Persistent actors, all moved")
	var lasting := await open(actors, Workshop.PERSISTENT)
	var twin := await open(actors)
	var untouched := world.export_persistent_snapshot()
	var save := PackedByteArray()
	for turn in ROUNDS:
		await time_reset(RESET, twin, 1)
		lasting.disturb(1)
		await test.frames()
		save = await time("export", actors, world.export_persistent_snapshot)
		await _go_back(lasting, untouched)
		await time("import", actors, world.import_persistent_snapshot.bind(save))
		await test.frames()
		var moved := lasting.actors().filter(func(actor): return actor.position.y == Level.NUDGE.y)
		test.check_eq(moved.size(), actors, "moved by the import")
		await _go_back(lasting, untouched)
	show(["export", "import", RESET])
	table.at_most("export against the reset", ratio("export", RESET), "times as long", 5)
	table.at_most("import against the reset", ratio("import", RESET), "times as long", 5)
	table.at_most("size", save.size() / float(actors), "bytes an actor", 150)
	lasting.discard()
	twin.discard()


func _go_back(level: Level, untouched: PackedByteArray) -> void:
	world.import_persistent_snapshot(untouched)
	await test.frames()
	test.check_eq(level.wrong_actors(), 0, "actors left wrong by an older save")
