extends WsrfCapturer
## Brings back the mesh of a [NavigationRegion3D], for a game that bakes it again in play.


## Saves name their payloads by this id, so it must never change.
func _get_id() -> String:
	return "MyGame.Navigation"


## Raise it when the payload changes shape, and accept older ones in `_can_restore_version`.
func _get_version() -> int:
	return 1


func _get_supported_class() -> String:
	return "NavigationRegion3D"


func _capture(_actor: Node, component: Node) -> Variant:
	var mesh := (component as NavigationRegion3D).navigation_mesh
	if mesh == null:
		return {}
	var polygons := range(mesh.get_polygon_count()).map(mesh.get_polygon)
	return {"vertices": mesh.get_vertices(), "polygons": polygons}


func _restore(actor: Node, component: Node, payload: Variant, _version: int) -> String:
	if payload is not Dictionary:
		return "the payload is not a mesh"
	var region := component as NavigationRegion3D
	# A change makes the server build its map again, so leave an unchanged mesh alone.
	if region.navigation_mesh and payload and payload != _capture(actor, region):
		region.navigation_mesh.clear()
		region.navigation_mesh.set_vertices(payload["vertices"])
		for polygon: PackedInt32Array in payload["polygons"]:
			region.navigation_mesh.add_polygon(polygon)
		region.navigation_mesh.emit_changed()
	return ""
