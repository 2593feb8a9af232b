extends WsrfCapturer
## Brings back the points of a [Path3D]'s curve, for ropes and routes that the game reshapes.
##
## It edits the curve in place, so tick "Local to Scene" on a curve that instances would share.


## Saves name their payloads by this id, so it must never change.
func _get_id() -> String:
	return "MyGame.Path"


## Raise it when the payload changes shape, and accept older ones in `_can_restore_version`.
func _get_version() -> int:
	return 1


func _get_supported_class() -> String:
	return "Path3D"


func _capture(_actor: Node, component: Node) -> Variant:
	var curve := (component as Path3D).curve
	if curve == null:
		return {}
	var points: Array[Dictionary] = []
	for index: int in curve.point_count:
		var point := {
			"position": curve.get_point_position(index),
			"in": curve.get_point_in(index),
			"out": curve.get_point_out(index),
			"tilt": curve.get_point_tilt(index),
		}
		points.append(point)
	return {"points": points, "closed": curve.closed}


func _restore(actor: Node, component: Node, payload: Variant, _version: int) -> String:
	if payload is not Dictionary:
		return "the payload is not a curve"
	var state: Dictionary = payload
	# Editing a curve bakes it again and moves its followers, so leave an unchanged one alone.
	if state == _capture(actor, component):
		return ""

	var path := component as Path3D
	if state.is_empty():
		path.curve = null
		return ""
	if path.curve == null:
		path.curve = Curve3D.new()
	path.curve.clear_points()
	for point: Dictionary in state["points"]:
		_add_point(path.curve, point)
	path.curve.closed = state["closed"]
	return ""


func _add_point(curve: Curve3D, point: Dictionary) -> void:
	var position: Vector3 = point["position"]
	var handle_in: Vector3 = point["in"]
	var handle_out: Vector3 = point["out"]
	var tilt: float = point["tilt"]
	curve.add_point(position, handle_in, handle_out)
	curve.set_point_tilt(curve.point_count - 1, tilt)
