extends "res://suites/reset/fixtures/world_test.gd"
## Why an actor left: every way in which a node can go out of the tree.

const UNKNOWN := WsrfSubsystem.PRESENCE_UNKNOWN
const LOADED := WsrfSubsystem.PRESENCE_LOADED
const DESTROYED := WsrfSubsystem.PRESENCE_DESTROYED
const STREAMED_OUT := WsrfSubsystem.PRESENCE_STREAMED_OUT
const REMOVED := WsrfSubsystem.PRESENCE_REMOVED
const DETACHED := WsrfSubsystem.PRESENCE_DETACHED

var _wing: Node
var _rat: Node
var _id: String
var _changes := []


func test_freed_actor_is_destroyed() -> void:
	await _begin()
	_rat.free()
	await _check_settles_as(DESTROYED)
	check_eq(_changes, [DESTROYED])


func test_actor_queued_for_deletion_is_destroyed_at_once() -> void:
	await _begin()
	_rat.queue_free()
	await _check_settles_as(DESTROYED)
	check_eq(_changes, [DESTROYED])


func test_actor_freed_with_an_ancestor_is_destroyed() -> void:
	await _begin()
	_wing.free()
	await _check_settles_as(DESTROYED)


func test_actor_whose_ancestor_is_queued_for_deletion_is_destroyed_at_once() -> void:
	await _begin()
	_wing.queue_free()
	await _check_settles_as(DESTROYED)


func test_actor_taken_out_and_queued_for_deletion_is_destroyed() -> void:
	await _begin()
	_wing.remove_child(_rat)
	_rat.queue_free()
	await _check_settles_as(DESTROYED)


func test_actor_out_of_the_tree_is_detached_until_it_returns() -> void:
	await _begin()
	_wing.remove_child(_rat)
	await _check_settles_as(DETACHED)
	check_eq(id_of(_rat), _id)
	level.add_child(_rat)
	await _check_settles_as(LOADED)
	check_eq(_changes, [DETACHED, LOADED])


func test_actor_taken_out_with_an_ancestor_is_detached_until_freed() -> void:
	await _begin()
	level.remove_child(_wing)
	await _check_settles_as(DETACHED)
	_wing.free()
	await _check_settles_as(DESTROYED)
	check_eq(_changes, [DETACHED, DESTROYED])


func test_reparent_is_not_a_departure() -> void:
	await _begin()
	_rat.reparent(level)
	await _check_settles_as(LOADED)
	_rat.reparent(await enter(make_level()))
	await _check_settles_as(LOADED)
	check_eq(_changes, [])


func test_actor_of_a_freed_level_is_streamed_out() -> void:
	await _begin()
	level.free()
	await _check_settles_as(STREAMED_OUT)
	check_eq(_changes, [STREAMED_OUT])
	check_eq(world.get_record_info(_id).destroyed, false)


func test_actor_of_a_level_queued_for_deletion_is_never_destroyed() -> void:
	await _begin()
	level.queue_free()
	check(world.get_actor_presence(_id) != DESTROYED)
	await frames()
	await _check_settles_as(STREAMED_OUT)
	check_eq(_changes, [STREAMED_OUT])


func test_actor_of_a_level_freed_with_its_holder_is_streamed_out() -> void:
	await _begin()
	var holder := await enter(Node3D.new())
	level.reparent(holder)
	await _check_settles_as(LOADED)
	holder.queue_free()
	await frames()
	await _check_settles_as(STREAMED_OUT)
	check_eq(world.get_record_info(_id).destroyed, false)


func test_actor_of_a_level_kept_off_the_tree_is_streamed_out_until_it_returns() -> void:
	await _begin()
	tree.root.remove_child(level)
	await _check_settles_as(STREAMED_OUT)
	await enter(level)
	await _check_settles_as(LOADED)
	check_eq(_changes, [STREAMED_OUT, LOADED])


func test_freeing_a_level_that_is_off_the_tree_destroys_no_actor() -> void:
	await _begin()
	tree.root.remove_child(level)
	await frames()
	level.free()
	await _check_settles_as(STREAMED_OUT)
	check_eq(world.get_record_info(_id).destroyed, false)


func test_actor_freed_while_its_level_is_off_the_tree_is_destroyed_on_return() -> void:
	await _begin()
	tree.root.remove_child(level)
	_rat.free()
	await _check_settles_as(STREAMED_OUT)
	await enter(level)
	await _check_settles_as(DESTROYED)
	check_counts(rest(), {"respawned": 1})


func test_change_of_scene_streams_actors_out() -> void:
	await _begin()
	tree.current_scene = level
	tree.change_scene_to_file(NEST)
	await tree.scene_changed
	await _check_settles_as(STREAMED_OUT)
	check_eq(world.get_record_info(_id).destroyed, false)


func test_actor_queued_in_the_frame_its_level_leaves_stays_destroyed() -> void:
	await _begin()
	_rat.queue_free()
	level.free()
	await _check_settles_as(STREAMED_OUT)
	check_eq(world.get_record_info(_id).destroyed, true)


func test_facts_are_kept_apart_while_streamed_out() -> void:
	var actors := [place("Dead", UNSELECTED), place("Chest", ONE_SHOT), place("Due")]
	await start()
	var ids := actors.map(id_of)
	state_of(actors[1]).consume(false)
	await kill(actors[0])
	level.free()
	rest()
	for index in 3:
		var record := world.get_record_info(ids[index])
		check_eq(record.presence, STREAMED_OUT)
		check_eq(
			[record.destroyed, record.consumed, record.pending_restore],
			[index == 0, index == 1, index == 2]
		)


func test_levels_root_only_ever_streams_out() -> void:
	build("Keep", ONE_SHOT, level)
	await start()
	var id := await kill(level)
	var record := world.get_record_info(id)
	check_eq([record.presence, record.destroyed, record.consumed], [STREAMED_OUT, false, false])


func test_freeing_only_the_state_node_never_doubles_the_actor() -> void:
	await _begin()
	state_of(_rat).free()
	await frames()
	check(world.get_actor_presence(_id) != DESTROYED)
	check(rest().was_successful())
	await frames()
	check_eq(_wing.get_child_count(), 1)


func test_respawned_actor_is_loaded_again() -> void:
	await _begin()
	await kill(_rat)
	rest()
	_rat = _wing.get_node("Rat")
	await _check_settles_as(LOADED)
	check_eq(_changes, [DESTROYED, LOADED])


func test_removed_is_reported_until_the_next_reset_starts() -> void:
	await start()
	_watch(spawn("Add"))
	await frames()
	_changes.clear()
	rest()
	await _check_settles_as(REMOVED)
	check_eq(_changes, [REMOVED])
	journal.on(closing(WsrfSubsystem.PHASE_PREPARING), check_presence.bind(_id, UNKNOWN))
	check_counts(rest())
	await _check_settles_as(UNKNOWN)


func test_freed_runtime_actor_is_forgotten_unless_lasting_and_named() -> void:
	await start()
	var named := {"wsrf_id": "named"}
	for settings: Dictionary in [{}, named, PERSISTENT, ONE_SHOT]:
		check_presence(await kill(spawn("Add", settings)), UNKNOWN, str(settings))
	check_presence(await kill(spawn("Stain", PERSISTENT.merged(named))), DESTROYED)
	check_presence(await kill(spawn("Gem", ONE_SHOT.merged({"wsrf_id": "gem"}))), DESTROYED)


func _begin() -> void:
	_wing = add_part("Wing")
	var rat := place("Rat", {}, _wing)
	await start()
	_watch(rat)
	await _check_settles_as(LOADED)
	_changes.clear()


func _watch(actor: Node) -> void:
	_rat = actor
	_id = id_of(actor)
	world.actor_presence_changed.connect(_on_presence_changed)


func _on_presence_changed(id: String, presence: int) -> void:
	if id == _id:
		_changes.append(presence)


## It has this presence now, and still does once the frame's deletions are done.
func _check_settles_as(presence: int) -> void:
	for moment in ["at once", "later"]:
		check_presence(_id, presence, moment)
		check_eq(world.find_loaded_actor(_id), _rat if presence == LOADED else null, moment)
		await frames(2)
