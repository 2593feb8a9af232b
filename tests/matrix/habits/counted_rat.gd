extends CharacterBody2D
## A rat that keeps a static list of its kind, and is bolder in company.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

static var pack := []

var health := 2


func _ready():
	pack.append(self)


func _exit_tree():
	pack.erase(self)


func _physics_process(_delta):
	velocity.x = 15.0 if pack.size() > 1 else -40.0
	move_and_slide()


func take_damage():
	health -= 1
	if health == 0:
		if pack.size() == 1:
			get_node("/root/Game").flags["rats_cleared"] = true
		queue_free()


static func build(actor):
	Kit.body(actor)


static func furnish(level, actor):
	var other = load(actor.scene_file_path).instantiate()
	Kit.add(level, other, "OtherRat", {"position": Vector2(0, 40)})


static func moves():
	var strike = func(actor, _level): actor.take_damage()
	var trap_other = func(_actor, level):
		if level.has_node("OtherRat"):
			level.get_node("OtherRat").queue_free()
	return [strike, trap_other, strike]
