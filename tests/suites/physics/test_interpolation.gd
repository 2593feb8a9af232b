extends "fixtures/space_test.gd"
## With physics interpolation on, a teleport is drawn as a glide unless the engine is told.

const PHYSICS := true


func test_a_reset_actor_is_never_drawn_on_its_way_back() -> void:
	tree.physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var models := []
	for stem in ["Node", "CharacterBody", "RigidBody"]:
		var actor := box(stem, 0, models.size() * 3)
		actor.set("gravity_scale", 0.0)
		models.append(add(actor, "Model"))
		place(actor, stem)
	await begin()
	_check_drawn_at(models, 0.0)
	await physics_frames(2)
	for model in models:
		model.get_parent().position.x = 50.0
	await frames(4)
	check_near(
		models[0].get_global_transform_interpolated().origin.x, 25, 20, "a plain move glides"
	)
	await ticks(2)
	_check_drawn_at(models, 50.0)
	rest_cleanly()
	for _frame in 14:
		await frames()
		_check_drawn_at(models, 0.0)
	Engine.physics_ticks_per_second = 60
	tree.physics_interpolation = false


func _check_drawn_at(models: Array, x: float) -> void:
	for model: Node3D in models:
		var drawn := model.get_global_transform_interpolated().origin
		check_near(drawn.x, x, 0.01, model.get_parent().name)
