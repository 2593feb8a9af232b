extends "fixtures/space_test.gd"

const PHYSICS := true

var _simulator := PhysicalBoneSimulator3D.new()


func test_a_ragdoll_that_went_limp_is_switched_off() -> void:
	var bone := await _stage()
	_simulator.physical_bones_start_simulation()
	await ticks(30)
	check(bone.global_position.y < 4.5, "it fell")
	rest_cleanly()
	await ticks(10)
	check_eq([_simulator.is_simulating_physics(), bone.is_simulating_physics()], [false, false])
	check_near(bone.global_position, Vector3(0, 5, 0), 0.05)


func test_a_ragdoll_that_started_limp_is_switched_on() -> void:
	_simulator.ready.connect(_simulator.physical_bones_start_simulation, CONNECT_DEFERRED)
	var bone := await _stage()
	_simulator.physical_bones_stop_simulation()
	await ticks(5)
	rest_cleanly()
	await ticks(2)
	check_eq([_simulator.is_simulating_physics(), bone.is_simulating_physics()], [true, true])


func _stage() -> PhysicalBone3D:
	var skeleton := Skeleton3D.new()
	skeleton.position.y = 5.0
	skeleton.add_bone("hip")
	add(skeleton, "Simulator", _simulator)
	var bone := add(_simulator, "Hip", box("PhysicalBone", 0, 0))
	bone.set("bone_name", "hip")
	place(skeleton)
	await begin()
	return bone
