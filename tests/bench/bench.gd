extends WsrfTest
## Times WSRF against what a game would do without it: `[--only=<measure>] [--actors=10000]`.
##
## Exits with 1 if some way of restoring left the world wrong. A missed figure is only printed.

const Options := preload("options.gd")
const Table := preload("table.gd")
const Workshop := preload("workshop.gd")
## Memory goes first, before freed levels leave holes in the heap.
const MEASURES := {
	"memory": preload("measures/memory.gd"),
	"reset": preload("measures/reset.gd"),
	"scripted": preload("measures/scripted.gd"),
	"load": preload("measures/load.gd"),
	"region": preload("measures/region.gd"),
	"respawn": preload("measures/respawn.gd"),
	"idle": preload("measures/idle.gd"),
	"saves": preload("measures/saves.gd"),
	"profiles": preload("measures/profiles.gd"),
	"scale": preload("measures/scale.gd"),
}
const FEWEST_ACTORS := 1000


func run(args: Array) -> int:
	var options := Options.parse(args, {"only": "", "actors": 10_000})
	if options.is_empty():
		return 2
	if options.only != "" and options.only not in MEASURES:
		printerr('No measure "%s". There are: %s.' % [options.only, ", ".join(MEASURES.keys())])
		return 2
	if options.actors % FEWEST_ACTORS != 0:
		printerr("--actors must be a multiple of %d." % FEWEST_ACTORS)
		return 2

	# Without gravity, bodies that touch nothing stay where they are put.
	var space := tree.root.world_3d.space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, 0.0)
	_print_setting(options.actors)
	var table := Table.new()
	var workshop := Workshop.new()
	for name: String in MEASURES:
		if options.only in ["", name]:
			await MEASURES[name].new(self, table, workshop).run(options.actors)
		if not _check_failures.is_empty():
			printerr("The world was left wrong, so the last figures do not count.")
			return 1
	table.print_totals()
	return 0


func _print_setting(actors: int) -> void:
	var build := "debug build, so the figures mean little" if OS.is_debug_build() else "release"
	var engine: String = Engine.get_version_info().string
	print("Godot %s (%s), %s, %s" % [engine, build, OS.get_name(), OS.get_processor_name()])
	print("%d actors; times are medians" % actors)
