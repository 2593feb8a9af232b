extends "../measure.gd"

const ROUNDS := 3
const RESETS := 31
const SIZE := Workshop.CELL_SIZE


func run(actors: int) -> void:
	table.heading("Resetting a region of %d actors" % SIZE)
	var sizes := [actors, roundi(actors / 10.0)]
	var labels := sizes.map(func(size): return "in a world of %d" % size)
	for turn in ROUNDS:
		for index in sizes.size():
			var level := await open(sizes[index])
			await _time_region(labels[index], level)
			level.discard()
	show(labels)
	table.at_most("large against small", ratio(labels[0], labels[1]), "times as long", 1.5)


## No frame passes between resets: a large world's frame would empty the processor's caches.
func _time_region(label: String, level: Level) -> void:
	var reset := world.reset_world_region.bind("World.Cell0", WsrfTags.REST)
	var moved := level.actors().slice(9, SIZE, 10)
	for turn in RESETS:
		for actor: Node3D in moved:
			actor.position += Level.NUDGE
		var report: WsrfResetReport = await time(label, SIZE, reset)
		test.check_eq(report.restored, SIZE, "restored " + label)
		test.check(moved.all(func(actor): return actor.position.y == 0), "moved back " + label)
	await test.frames()
	test.check_eq(level.wrong_actors(), 0, "actors left wrong " + label)
