extends CharacterBody2D
## The hero inside the painting.

const SPEED := 280.0
const PUSH := 40.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * SPEED
	move_and_slide()
	for index: int in get_slide_collision_count():
		var contact := get_slide_collision(index)
		var boulder := contact.get_collider() as RigidBody2D
		if boulder:
			boulder.apply_central_impulse(-contact.get_normal() * PUSH)
