extends "../measure.gd"

const ROUNDS := 5
const WITH := "with state nodes, baselines included"
const WITHOUT := "without"


func run(actors: int) -> void:
	table.heading("Loading the level")
	var level := level_of(actors)
	var plain := level_of(actors, Workshop.PLAIN)
	for turn in ROUNDS:
		await time_load(WITH, level)
		# Had a baseline not been taken yet, it would now take in the move.
		await time_reset("WSRF", level)
		level.discard()
		await test.frames()
		await time_load(WITHOUT, plain)
		test.check_eq(plain.wrong_actors(), 0, "actors loaded wrong")
		plain.discard()
		await test.frames()
	show([WITH, WITHOUT])
	table.at_most("with against without", ratio(WITH, WITHOUT), "times as long", 1.8)
