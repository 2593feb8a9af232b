extends "../measure.gd"

const DictionaryReset := preload("../dictionary_reset.gd")
const ThoroughReset := preload("../thorough_reset.gd")
const TypedReset := preload("../typed_reset.gd")
const ROUNDS := 7
const DICTIONARY := "GDScript, a dictionary and set()"
const TYPED := "typed GDScript that compares first"
const THOROUGH := "typed GDScript that compares as much"
const RELOAD := "freeing and loading the level"


func run(actors: int) -> void:
	table.heading("Reset, a tenth of the actors moved")
	var level := await open(actors)
	var plain := await open(actors, Workshop.PLAIN)
	for turn in ROUNDS:
		await time("frame with no reset", actors, test.frames)
		await time_reset("WSRF", level)
		await time_restore(DICTIONARY, plain, _restore.bind(DictionaryReset.new(plain.actors())))
		await time_restore(TYPED, plain, _restore.bind(TypedReset.new(plain.actors())))
		await time_restore(THOROUGH, plain, _restore.bind(ThoroughReset.new(plain.actors())))
		await time_restore(RELOAD, plain, _reload.bind(plain))
		await wait_until_asleep(plain)
	show(["WSRF", DICTIONARY, TYPED, THOROUGH, RELOAD])
	table.at_least("against the dictionary", ratio(DICTIONARY, "WSRF"), "times faster", 3)
	table.at_least("against comparing as much", ratio(THOROUGH, "WSRF"), "times faster", 2)
	table.at_least("against loading again", ratio(RELOAD, "WSRF"), "times faster", 6)
	table.figure("against typed GDScript", ratio(TYPED, "WSRF"), "times faster")
	table.heading("The next frame, with both levels loaded")
	var labels := ["WSRF", DICTIONARY, TYPED, THOROUGH, RELOAD]
	show(labels.map(func(label): return "frame after " + label))
	show(["frame with no reset"])
	level.discard()
	plain.discard()


func _restore(hand_written: RefCounted) -> void:
	hand_written.restore()


func _reload(level: Level) -> void:
	level.root.free()
	level.enter()
