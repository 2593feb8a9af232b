extends WsrfTest
## Every build reads the save in `saves/v2`. When one of these fails, players' saves have broken:
## fix the code, never those files.

const SETTINGS := {"wsrf/saves/game_version": 3}
const NEED_DEPRECATED := [
	"test_save_loads_before_its_level",
	"test_save_loads_into_the_objects_of_a_live_level",
	"test_save_that_is_loaded_and_saved_again_unread_loses_nothing",
]
const SAVE := "res://saves/v2/checkpoint.wsrf"
const INN := "res://saves/v2/inn.tscn"

var _inn: Node


func test_head_is_read() -> void:
	var copy := FileAccess.open("user://format_2.save", FileAccess.WRITE)
	copy.store_buffer(FileAccess.get_file_as_bytes(SAVE))
	copy.close()
	var head := WorldStateSubsystem.read_save_info("user://format_2.save")
	check_eq([head.info, head.scene], [{"place": "The inn", "level": 7}, INN])
	check_eq([head.game_version, head.thumbnail.get_size()], [3, Vector2i(4, 2)])
	check(head.saved_at > 0)


func test_save_loads_before_its_level() -> void:
	_load(FileAccess.get_file_as_bytes(SAVE))
	_inn = await load_level(INN)
	_check_everything()


func test_save_loads_into_the_objects_of_a_live_level() -> void:
	_inn = await load_level(INN)
	var knight := _inn.get_node("Knight")
	var own := [knight.bag, knight.bag[0], knight.dice]
	_load(FileAccess.get_file_as_bytes(SAVE))
	check(is_same(own[0], knight.bag) and own[1] == knight.bag[0] and own[2] == knight.dice)
	_check_everything()


func test_save_that_is_loaded_and_saved_again_unread_loses_nothing() -> void:
	_load(FileAccess.get_file_as_bytes(SAVE))
	var again := WorldStateSubsystem.export_persistent_snapshot(true)
	WorldStateSubsystem.clear_session()
	_load(again)
	_inn = await load_level(INN)
	_check_everything()


func _load(bytes: PackedByteArray) -> void:
	var report := WorldStateSubsystem.import_persistent_snapshot(bytes)
	check_eq([report.was_successful(), report.warnings], [true, []])


func _check_everything() -> void:
	var knight := _inn.get_node("Knight")
	var squire := _inn.get_node("Squire")
	var ally := _inn.get_node("Ally")
	check_eq([knight.bag[0].title, knight.bag[0].wear, knight.held.title], ["sword", 2, "axe"])
	check(knight.held == knight.bag[1] and ally.held == knight.held, "one axe")
	check(squire.stats.leader == knight.stats, "another actor's object")
	check(is_same(ally.bag.pop_back(), ally.bag), "a cycle")
	check_eq([knight.stacks[0].count, knight.dice.state, squire.stats.health], [7, 12345, 5])
	check_eq([squire.banner.wear, squire.quest.wear], [8, 9], "resources of files")
	var friends := [ally, _inn.get_node("Table"), squire.rested]
	check_eq(knight.friends, {knight.get_node("Hand"): friends})
	check_eq([knight.step.get_object(), knight.step.call()], [squire, "run at 4"])
	knight.rested.emit()
	check_eq(knight.rests, 2, "a connection")
	rest()
	check_eq([squire.stats.health, squire.quest.wear], [20, 0], "the baselines")
