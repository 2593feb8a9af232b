extends Node

const FOLDER := "user://saves"


func save(slot: int, place: String, picture: Image) -> bool:
	var options := WsrfSaveOptions.new()
	options.info = {"place": place}
	options.thumbnail = picture
	var report := WorldStateSubsystem.save_game(FOLDER.path_join("%d.save" % slot), options)
	await report.wait()
	return report.error == OK


func show_slots(list: ItemList) -> void:
	list.clear()
	for path: String in WorldStateSubsystem.list_saves(FOLDER):
		var head := WorldStateSubsystem.read_save_info(path)
		var text := "%s, %d min" % [head.info.get("place", "?"), head.play_time / 60.0]
		var icon := ImageTexture.create_from_image(head.thumbnail) if head.thumbnail else null
		list.set_item_metadata(list.add_item(text, icon), path)


func play(list: ItemList, index: int) -> bool:
	var report := WorldStateSubsystem.continue_game(list.get_item_metadata(index))
	await report.wait()
	return report.was_executed
