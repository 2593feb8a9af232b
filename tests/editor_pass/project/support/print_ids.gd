extends WsrfTest
## Prints the Stable ID of each actor of a level by its path, and all records from before it loaded.
## The second argument says whether the level holds a duplicate id on purpose.


func run(args: Array[String]) -> void:
	var listed := _records()
	if args[1] == "true":
		expect_warning("wsrf_id")
	tree.change_scene_to_file(args[0])
	await frames(3)
	var ids := {}
	for id in WorldStateSubsystem.get_actor_ids():
		var actor := WorldStateSubsystem.find_loaded_actor(id)
		if actor != null:
			ids[str(tree.current_scene.get_path_to(actor))] = id
	print("<ids>%s<ids>" % JSON.stringify(ids))
	print("<listed>%s<listed>" % JSON.stringify(listed))
	print("<loaded>%s<loaded>" % JSON.stringify(_records()))


func _records() -> Dictionary:
	var records := {}
	for id in WorldStateSubsystem.get_actor_ids():
		var info := WorldStateSubsystem.get_record_info(id)
		if info.actor_origin != WsrfStateNode.ORIGIN_RUNTIME_SPAWNED:
			records[id] = [info.container_id, info.regions, info.persistence_mode]
	return records
