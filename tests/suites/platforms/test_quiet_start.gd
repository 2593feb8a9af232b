extends WsrfTest
## The values that WSRF tries on nodes of its own raise no error, which the debugger would show.

const FAMILIES := ["CollisionObject2D", "CollisionObject3D", "Light2D", "Light3D", "SpriteBase3D"]
const OTHERS := [
	"AnimatedSprite2D",
	"AnimationPlayer",
	"AudioStreamPlayer2D",
	"AudioStreamPlayer3D",
	"CollisionShape2D",
	"CollisionShape3D",
	"MeshInstance3D",
	"RayCast2D",
	"RayCast3D",
	"Skeleton3D",
	"Sprite2D",
	"Timer",
]


func test_the_first_actor_of_each_class_logs_nothing() -> void:
	var classes := OTHERS.duplicate()
	for family: String in FAMILIES:
		classes.append_array(ClassDB.get_inheriters_from_class(family))
	var level := make_level()
	for type: String in classes.filter(ClassDB.can_instantiate):
		make_actor(level, type, ClassDB.instantiate(type))
	await enter(level)
	check_eq(rest().restored, level.get_child_count() - 1)
