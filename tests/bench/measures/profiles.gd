extends "../measure.gd"

const Profiles := preload("../actor_profiles.gd")
const ROUNDS := 3
const COSTS := ["plain load", "load", "capture", "restore", "save"]


func run(actors: int) -> void:
	var count := roundi(actors / 5.0)
	table.heading("Each kind of actor, %d of them and a tenth moved (%s)" % [count, PER_ACTOR])
	table.columns("", COSTS)
	for profile in Profiles.NAMES:
		var plain := level_of(count, Workshop.PLAIN, profile)
		var level := level_of(count, Workshop.RESETTABLE, profile)
		for turn in ROUNDS:
			await time_load(profile + " plain load", plain)
			plain.discard()
			await time_load(profile + " load", level)
			await wait_until_asleep(level)
			await time_reset(profile + " restore", level)
			await time_save(profile + " save", level)
			await _time_capture(profile + " capture", level)
			level.discard()
		table.columns(profile, COSTS.map(func(cost): return median(profile + " " + cost)))


func _time_capture(label: String, level: Level) -> void:
	level.disturb()
	var disturbed := level.wrong_actors()
	await time(label, level.count, _capture.bind(level.actors().map(test.state_of)))
	test.rest()
	test.check_eq(level.wrong_actors(), disturbed, "actors whose move became their baseline")


func _capture(states: Array) -> void:
	for state: WsrfStateNode in states:
		state.capture_baseline()
