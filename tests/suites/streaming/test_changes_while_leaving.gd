extends "fixtures/world_test.gd"
## Game code that changes a level in the middle of its leaving.


func test_actor_whose_branch_is_freed_as_the_level_leaves_keeps_its_state() -> void:
	var level := await open()
	var shelf := level.get_node("Shelf")
	var holder := Node.new()
	level.add_child(holder)
	shelf.reparent(holder)
	change(shelf.get_node("Vase"))
	holder.tree_exiting.connect(shelf.free)
	await frames()
	level = await reopen(level)
	check_changed(level.get_node("Shelf/Vase"))


func test_records_are_away_when_the_game_first_hears_that_an_actor_has_left() -> void:
	var level := await open()
	var ids := world.get_actor_ids()
	var heard := []
	var listen := func(): heard.append_array(Array(ids).map(world.get_actor_presence))
	level.get_node("Rat").tree_exited.connect(listen)
	await close(level)
	check_eq(heard.count(WsrfSubsystem.PRESENCE_STREAMED_OUT), ids.size())
