extends "../measure.gd"

const ROUNDS := 7
const AT_ONCE := "save_to_file"
const ON_THE_WORKER := "save_game, on the main thread"
const PATH := "user://bench/slot.save"


func run(actors: int) -> void:
	table.heading("Saving to a file: Persistent actors, all moved")
	var level := await open(actors, Workshop.PERSISTENT)
	level.disturb(1)
	for turn in ROUNDS:
		await test.frames()
		test.check_eq(await time(AT_ONCE, actors, world.save_to_file.bind(PATH)), OK, AT_ONCE)
		var size := FileAccess.get_size(PATH)
		await test.frames()
		# No actor is busy, so all the work of the main thread is in this call.
		var report: WsrfSaveReport = await time(ON_THE_WORKER, actors, world.save_game.bind(PATH))
		while report.is_pending():
			OS.delay_msec(5)
			await test.frames()
		test.check_eq(report.error, OK, ON_THE_WORKER)
		test.check(FileAccess.get_size(PATH) >= size, "save_game wrote as much")
	show([AT_ONCE, ON_THE_WORKER])
	var share := ratio(ON_THE_WORKER, AT_ONCE)
	table.at_most("save_game against save_to_file", share, "times as long", 0.7)
	world.delete_save(PATH)
	level.discard()
