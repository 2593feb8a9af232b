extends Node
## Starts a scripted tour when the command line asks for one after [code]--[/code].

const TOURS: Dictionary[String, String] = {
	"--tour": "res://tour/play_tour.gd",
	"--tour-load": "res://tour/load_tour.gd",
	"--tour-movie": "res://tour/movie_tour.gd",
}


func _init() -> void:
	# In a project that saves everything, a save would otherwise finish the tour's own waits.
	add_to_group(&"wsrf_ignore")


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument in TOURS:
			var script: GDScript = load(TOURS[argument])
			if script.can_instantiate():
				add_child(script.new())
			else:
				get_tree().quit(1)
			return
