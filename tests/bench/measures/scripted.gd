extends "reset.gd"


func run(actors: int) -> void:
	table.heading("Reset, the same actors with a script of ten variables")
	var level := await open(actors, Workshop.RESETTABLE, "scripted body")
	var plain := await open(actors, Workshop.PLAIN, "scripted body")
	var dictionary := DictionaryReset.new(plain.actors())
	for turn in ROUNDS:
		await time_reset("WSRF", level)
		await time_restore(DICTIONARY, plain, dictionary.restore)
	show(["WSRF", DICTIONARY])
	table.figure("against the dictionary", ratio(DICTIONARY, "WSRF"), "times faster")
	level.discard()
	plain.discard()
