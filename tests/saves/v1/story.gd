extends WsrfTest
## What happened before `checkpoint.wsrf` was saved. Its maker and its tests both read this.

const FOLDER := "res://saves/v1/"
const SAVE := FOLDER + "checkpoint.wsrf"

## Properties that were set, by node.
const CHANGES := {
	"Gate": {"position": Vector3(1, 2, 3), "health": 7, "process_mode": Node.PROCESS_MODE_ALWAYS},
	"Gate/Part": {"visible": false},
	"Rat": {"health": 3},
	"Machine/Ball": {"mass": 4.0, "collision_layer": 6, "axis_lock_linear_y": true},
	"Machine/Ball/Shape": {"disabled": true},
	"Machine/Walker": {"velocity": Vector3(0, 0, 2)},
	"Machine/Mesh": {"layers": 2, "transparency": 0.5},
	"Machine/Sprite": {"flip_h": true, "position": Vector2(4, 5), "modulate": Color.BLUE},
	"Machine/Panel": {"size": Vector2(30, 40)},
	"Machine/Lamp": {"light_color": Color.GREEN, "light_energy": 3.0},
	"Machine/Hum": {"volume_db": -6.0, "pitch_scale": 2.0},
	"Machine/Sparks": {"amount": 3, "emitting": true},
}


func open(scene: String) -> Node:
	return await load_level(FOLDER + scene + ".tscn")


func spawn(parent: Node, scene: String, name: String, wsrf_id := "") -> Node:
	var actor: Node = load(FOLDER + scene + ".tscn").instantiate()
	actor.name = name
	if not wsrf_id.is_empty():
		actor.set_meta("wsrf_id", wsrf_id)
	parent.add_child(actor)
	return actor


## Every kind of plain data. No two numbers of a value are equal, so a swap would show.
func every_value() -> Dictionary:
	var basis := Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9))
	var row := Vector4(1, 2, 3, 4)
	var typed_list: Array[Vector2i] = [Vector2i(1, 2)]
	var typed_table: Dictionary[StringName, float] = {&"a": 0.5}
	return {
		"scalars": [null, true, -(1 << 62), 0.1, "naïve [b]雪", &"name", ^"a/b:c"],
		"floats": [Vector2(1, 2), Vector3(1, 2, 3), row, Color(1, 2, 3, 4)],
		"integers": [Vector2i(1, -2), Vector3i(1, 2, 300), Vector4i(row), Rect2i(1, 2, 3, 4)],
		"shapes": [Rect2(1, 2, 3, 4), Plane(1, 2, 3, 4), AABB(basis.x, basis.y)],
		"turns": [Quaternion(1, 2, 3, 4), basis, Transform3D(basis, Vector3(10, 11, 12))],
		"flat": Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6)),
		"projection": Projection(row, row * 5, row * 25, row * 125),
		"bytes": [PackedByteArray([0, 255]), PackedStringArray(["", "é"])],
		"whole": [PackedInt32Array([-1, 2]), PackedInt64Array([1 << 40])],
		"real": [PackedFloat32Array([0.5]), PackedFloat64Array([0.1])],
		"points": [PackedVector2Array([Vector2(1, 2)]), PackedVector3Array([basis.x])],
		"fours": [PackedVector4Array([row]), PackedColorArray([Color(1, 2, 3, 4)])],
		Vector2i(1, 2): [typed_list, typed_table],
	}
