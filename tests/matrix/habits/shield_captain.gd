extends CharacterBody2D
## A captain whose armour is knocked off piece by piece, and who calls in copies of himself.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var is_recruit := false


func _ready():
	add_to_group("captains")


func call_recruit():
	var recruit = load(scene_file_path).instantiate()
	recruit.is_recruit = true
	recruit.position = position + Vector2(40, 0)
	add_sibling(recruit, true)


func lose_armour():
	for piece in ["Shield", "Helmet"]:
		if has_node(piece):
			get_node(piece).queue_free()
			return


static func build(actor):
	Kit.body(actor)
	Kit.sprite(Kit.area(actor, "Shield"), "Crest")
	Kit.sprite(actor, "Helmet")


static func moves():
	var volley = func(_actor, level): level.get_tree().call_group("captains", "lose_armour")
	return [func(actor, _level): actor.call_recruit(), volley, volley]
