extends "../measure.gd"

const ROUNDS := 9
const BARE := "instantiate() and add_child(), no state node"


func run(actors: int) -> void:
	var count := roundi(actors / 10.0)
	table.heading("Respawning %d actors" % count)
	var level := await open(count)
	var plain := await open(count, Workshop.PLAIN)
	for turn in ROUNDS:
		await _kill_all(level)
		var report: WsrfResetReport = await time("WSRF", count, test.rest)
		test.check_eq(report.respawned, count, "respawned")
		await _kill_all(plain)
		await time(BARE, count, _spawn_all.bind(plain))
		await test.frames()
		test.check_eq([level.wrong_actors(), plain.wrong_actors()], [0, 0], "actors left wrong")
	show(["WSRF", BARE])
	table.at_most("WSRF against bare", ratio("WSRF", BARE), "times as long", 2)
	level.discard()
	plain.discard()


func _kill_all(level: Level) -> void:
	for actor in level.actors():
		actor.queue_free()
	await test.frames(2)
	test.check_eq(level.wrong_actors(), level.count, "killed")


func _spawn_all(level: Level) -> void:
	var usual := workshop.actor_scene("body", Workshop.PLAIN)
	var tenth := workshop.actor_scene("body", Workshop.PLAIN, true)
	var index := 0
	for cell in level.root.get_node("Cells").get_children():
		for seat in Workshop.CELL_SIZE:
			var actor: Node3D = (tenth if index % 10 == 0 else usual).instantiate()
			actor.position = Workshop.place_of(index)
			cell.add_child(actor)
			index += 1
