extends "fixtures/actor_test.gd"
## A Node3D gets back its own rotation and scale, not others that give the same transform.

const POSES := [
	[Vector3(-110, 30, 0), Vector3.ONE],
	[Vector3(0, 400, 0), Vector3.ONE],
	[Vector3(90, 20, 10), Vector3.ONE],
	[Vector3(10, 20, 30), Vector3.ZERO],
	[Vector3(10, 20, 30), Vector3(1, 0, 1)],
	[Vector3(0, 45, 0), Vector3(-1, 1, 1)],
	[Vector3.ZERO, Vector3(-2, -1, 1)],
	[Vector3(5, 170, 0), Vector3(1, 2, 3)],
]


func test_a_reset_restores_them() -> void:
	_build(true)
	await begin()
	for lid in at("Actor").get_children().slice(0, POSES.size()):
		lid.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3.ONE)
	rest_cleanly()
	_check_poses()


func test_a_reset_restores_them_under_an_unchanged_transform() -> void:
	_build(true)
	await begin()
	for lid in at("Actor").get_children().slice(0, POSES.size()):
		lid.transform = lid.transform
	rest_cleanly()
	_check_poses()


func test_a_load_restores_them() -> void:
	_build(false)
	await begin()
	_pose()
	check_eq(rest_and_load_back().warnings, [])
	_check_poses()


func test_a_load_of_ordinary_angles_replaces_those_of_the_baseline() -> void:
	_build(true)
	await begin()
	at("Actor/Lid0").rotation_degrees = Vector3(-20, 30, 0)
	check_eq(rest_and_load_back().warnings, [])
	check_near(at("Actor/Lid0").rotation_degrees, Vector3(-20, 30, 0))


func test_an_excluded_rotation_is_left_alone() -> void:
	_build(true)
	state_of(at("Actor")).excluded_properties = ["Lid0:rotation"]
	await begin()
	at("Actor/Lid0").rotation_degrees = Vector3(0, 5, 0)
	rest_cleanly()
	check_near(at("Actor/Lid0").rotation_degrees, Vector3(0, 5, 0))


func _build(is_posed: bool) -> void:
	var chest := Node3D.new()
	for index in POSES.size():
		add(chest, "Lid%d" % index)
	place(chest)
	if is_posed:
		_pose()


func _pose() -> void:
	for index in POSES.size():
		at("Actor/Lid%d" % index).rotation_degrees = POSES[index][0]
		at("Actor/Lid%d" % index).scale = POSES[index][1]


func _check_poses() -> void:
	for index in POSES.size():
		var lid: Node3D = at("Actor/Lid%d" % index)
		check_near(lid.rotation_degrees, POSES[index][0], 0.01, "the angles of %s" % lid.name)
		check_near(lid.scale, POSES[index][1], 0.001, "the scale of %s" % lid.name)
