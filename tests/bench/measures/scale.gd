extends "../measure.gd"

const ROUNDS := 2
const REPEATS := 2


func run(actors: int) -> void:
	var large := actors * 10
	table.heading("%d actors against %d" % [large, actors])
	var levels := [level_of(actors), level_of(large)]
	for turn in ROUNDS:
		for level: Level in levels:
			await time_load(_label("load", level.count), level)
			await wait_until_asleep(level)
			for repeat in REPEATS:
				await time_reset(_label("reset", level.count), level)
			await time_save(_label("save", level.count), level)
			level.discard()
			await test.frames()
	for job in ["reset", "load", "save"]:
		show([_label(job, actors), _label(job, large)])
		var growth := ratio(_label(job, large), _label(job, actors))
		table.at_most(job + ", large against small", growth, "times as long", 1.5)


func _label(job: String, count: int) -> String:
	return "%s, %d actors" % [job, count]
