extends "../measure.gd"
## Bare actors, so that the engine's own work per actor does not drown any of WSRF's.

const ROUNDS := 3
const FRAMES := 200
## Visiting an actor at all takes longer than this.
const NOISE_NS := 1.0


func run(actors: int) -> void:
	table.heading("A frame in which nothing happens")
	for turn in ROUNDS:
		for setup: String in [Workshop.RESETTABLE, Workshop.PLAIN]:
			var level := await open(actors, setup, "bare")
			await time(setup, FRAMES, test.frames.bind(FRAMES))
			if setup == Workshop.RESETTABLE:
				await time_reset("WSRF", level)
			level.discard()
	table.figure("with state nodes", median(Workshop.RESETTABLE), "µs a frame")
	table.figure("without", median(Workshop.PLAIN), "µs a frame")
	var extra := (median(Workshop.RESETTABLE) - median(Workshop.PLAIN)) * 1000.0 / actors
	table.at_most("difference", extra, "ns an actor", NOISE_NS)
