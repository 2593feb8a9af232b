extends RefCounted
## The fastest hand-written reset: the same properties, typed, and written only where they differ.


class SavedBody:
	var node: RigidBody3D
	var transform: Transform3D
	var visible: bool
	var process_mode: Node.ProcessMode
	var collision_layer: int
	var collision_mask: int
	var freeze: bool
	var mass: float
	var gravity_scale: float
	var linear_velocity: Vector3
	var angular_velocity: Vector3
	var sleeping: bool

	func restore() -> void:
		if node.transform != transform:
			node.transform = transform
		if node.visible != visible:
			node.visible = visible
		if node.process_mode != process_mode:
			node.process_mode = process_mode
		if node.collision_layer != collision_layer:
			node.collision_layer = collision_layer
		if node.collision_mask != collision_mask:
			node.collision_mask = collision_mask
		if node.freeze != freeze:
			node.freeze = freeze
		if node.mass != mass:
			node.mass = mass
		if node.gravity_scale != gravity_scale:
			node.gravity_scale = gravity_scale
		if node.linear_velocity != linear_velocity:
			node.linear_velocity = linear_velocity
		if node.angular_velocity != angular_velocity:
			node.angular_velocity = angular_velocity
		if node.sleeping != sleeping:
			node.sleeping = sleeping


class SavedMesh:
	var node: MeshInstance3D
	var transform: Transform3D
	var visible: bool
	var mesh: Mesh
	var material_override: Material
	var layers: int
	var cast_shadow: GeometryInstance3D.ShadowCastingSetting

	func restore() -> void:
		if node.transform != transform:
			node.transform = transform
		if node.visible != visible:
			node.visible = visible
		if node.mesh != mesh:
			node.mesh = mesh
		if node.material_override != material_override:
			node.material_override = material_override
		if node.layers != layers:
			node.layers = layers
		if node.cast_shadow != cast_shadow:
			node.cast_shadow = cast_shadow


class SavedShape:
	var node: CollisionShape3D
	var transform: Transform3D
	var disabled: bool
	var shape: Shape3D

	func restore() -> void:
		if node.transform != transform:
			node.transform = transform
		if node.disabled != disabled:
			node.disabled = disabled
		if node.shape != shape:
			node.shape = shape


class SavedAudio:
	var node: AudioStreamPlayer
	var stream: AudioStream
	var volume_db: float
	var pitch_scale: float
	var bus: StringName
	var playing: bool

	func restore() -> void:
		if node.stream != stream:
			node.stream = stream
		if node.volume_db != volume_db:
			node.volume_db = volume_db
		if node.pitch_scale != pitch_scale:
			node.pitch_scale = pitch_scale
		if node.bus != bus:
			node.bus = bus
		if node.playing != playing:
			node.playing = playing


class SavedParticles:
	var node: GPUParticles3D
	var emitting: bool

	func restore() -> void:
		if node.emitting != emitting:
			node.emitting = emitting


const DictionaryReset := preload("dictionary_reset.gd")

var _bodies: Array[SavedBody] = []
var _meshes: Array[SavedMesh] = []
var _shapes: Array[SavedShape] = []
var _players: Array[SavedAudio] = []
var _emitters: Array[SavedParticles] = []


func _init(actors: Array[Node]) -> void:
	for actor in actors:
		_bodies.append(_filled(SavedBody.new(), actor))
		_meshes.append(_filled(SavedMesh.new(), actor.get_node("Mesh")))
		_shapes.append(_filled(SavedShape.new(), actor.get_node("Shape")))
		_players.append(_filled(SavedAudio.new(), actor.get_node("Audio")))
		if actor.has_node("Particles"):
			_emitters.append(_filled(SavedParticles.new(), actor.get_node("Particles")))


func restore() -> void:
	for index in _bodies.size():
		_bodies[index].restore()
		_meshes[index].restore()
		_shapes[index].restore()
		_players[index].restore()
	for emitter in _emitters:
		emitter.restore()


func _filled(saved: RefCounted, node: Node) -> RefCounted:
	saved.set(&"node", node)
	for property: StringName in DictionaryReset.PROPERTIES[node.get_class()]:
		saved.set(property, node.get(property))
	return saved
