extends WsrfTest
## Times WSRF against what a game would do without it.
## [codeblock]
## [--only=<measure>] [--shape=<part of its name>] [--actors=10000] [--clock=wall|cpu]
## --only=enemies [--operation=<name>] [--dimensions=2|3] [--repeat=<times>]
## [/codeblock]
## Exits with 1 if some way of restoring left the world wrong. A missed figure is only printed.

const Clock := preload("clock.gd")
const Enemies := preload("measures/enemies.gd")
const Options := preload("options.gd")
const Shape := preload("shape.gd")
const Table := preload("table.gd")
const Workshop := preload("workshop.gd")
## The two that measure memory go first, before large freed levels leave holes in the heap.
const MEASURES := {
	"checkpoints": preload("measures/checkpoints.gd"),
	"memory": preload("measures/memory.gd"),
	"reset": preload("measures/reset.gd"),
	"scripted": preload("measures/scripted.gd"),
	"load": preload("measures/load.gd"),
	"region": preload("measures/region.gd"),
	"respawn": preload("measures/respawn.gd"),
	"budget": preload("measures/budget.gd"),
	"enemies": Enemies,
	"idle": preload("measures/idle.gd"),
	"saves": preload("measures/saves.gd"),
	"slots": preload("measures/slots.gd"),
	"profiles": preload("measures/profiles.gd"),
	"scale": preload("measures/scale.gd"),
	"siblings": preload("shapes/siblings.gd"),
	"levels": preload("shapes/levels.gd"),
	"rigged": preload("shapes/rigged.gd"),
	"small_jobs": preload("shapes/small_jobs.gd"),
	"structure": preload("shapes/structure.gd"),
	"values": preload("shapes/values.gd"),
}
const DEFAULT_OPTIONS := {
	"only": "",
	"shape": "",
	"actors": 10_000,
	"clock": "wall",
	"operation": "",
	"dimensions": 0,
	"repeat": 0,
}
const FEWEST_ACTORS := 1000


func run(args: Array) -> int:
	var options := Options.parse(args, DEFAULT_OPTIONS)
	if options.is_empty() or not _are_valid(options):
		return 2
	Clock.counts_cpu_time = options.clock == "cpu"

	# Without gravity, bodies that touch nothing stay where they are put.
	var space := tree.root.world_3d.space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, 0.0)
	_print_setting(options.actors)
	var table := Table.new()
	var workshop := Workshop.new()
	for name: String in MEASURES:
		var measure: RefCounted = MEASURES[name].new(self, table, workshop)
		if measure is Shape:
			measure.name_filter = options.shape
		elif measure is Enemies:
			measure.choose(options.operation, options.dimensions, options.repeat)
		if options.only in ["", name] and (measure is Shape or options.shape == ""):
			await measure.run(options.actors)
		if not _check_failures.is_empty():
			printerr("The world was left wrong, so the last figures do not count.")
			return 1
	if table.is_empty():
		printerr('No shape has "%s" in its name. They are in bench/shapes/.' % options.shape)
		return 2
	table.print_totals()
	return 0


func _are_valid(options: Dictionary) -> bool:
	if options.only != "" and options.only not in MEASURES:
		printerr('No measure "%s". There are: %s.' % [options.only, ", ".join(MEASURES.keys())])
	elif options.actors % FEWEST_ACTORS != 0:
		printerr("--actors must be a multiple of %d." % FEWEST_ACTORS)
	elif options.clock != "wall" and not (options.clock == "cpu" and OS.has_feature("linux")):
		printerr('--clock is "wall" or, on Linux, "cpu".')
	elif options.only != "enemies" and (options.operation or options.dimensions or options.repeat):
		printerr("--operation, --dimensions and --repeat need --only=enemies.")
	elif options.operation != "" and options.operation not in Enemies.ROWS:
		var known := ", ".join(Enemies.ROWS.keys())
		printerr('No operation "%s". There are: %s.' % [options.operation, known])
	elif options.dimensions not in [0, 2, 3]:
		printerr("--dimensions is 2 or 3.")
	elif options.repeat > 0 and options.operation == "":
		printerr("--repeat needs an --operation.")
	else:
		return true
	return false


func _print_setting(actors: int) -> void:
	var build := "debug build, so the figures mean little" if OS.is_debug_build() else "release"
	var engine: String = Engine.get_version_info().string
	print("Godot %s (%s), %s, %s" % [engine, build, OS.get_name(), OS.get_processor_name()])
	print("%d actors; times are medians, and for the shapes the best of two" % actors)
