extends Area2D
## A coin that counts in static variables how many of its kind there are, and how many were taken.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/coin_course.gd")

static var total := 0
static var collected := 0


func _ready():
	total += 1


func collect():
	collected += 1
	get_node("../Tally").text = "%d of %d" % [collected, total]
	if collected == total:
		get_node("/root/Game").flags["all_coins"] = true
	queue_free()


static func build(actor):
	Kit.body(actor)


static func furnish(level, actor):
	Kit.label(level, "Tally")
	var other = load(actor.scene_file_path).instantiate()
	Kit.add(level, other, "OtherCoin", {"position": Vector2(40, 0)})


static func moves():
	var take_other = func(_actor, level):
		if level.has_node("OtherCoin"):
			level.get_node("OtherCoin").collect()
	return [func(actor, _level): actor.collect(), take_other]
