extends "fixtures/reach_test.gd"
## A load makes objects and nodes whose `_init` takes arguments, or that are loaded by name.

const NEED_DEPRECATED := [
	"test_an_order_that_was_made_with_arguments_is_carried_out_after_a_load",
	"test_an_added_node_that_was_made_with_arguments_is_captured",
]
const Smith := preload("fixtures/smith.gd")


func test_an_order_that_was_made_with_arguments_is_carried_out_after_a_load() -> void:
	await check_each_way("forge", _give_an_order, _check_it_is_carried_out, BACK)


func test_an_added_node_that_was_made_with_arguments_is_captured() -> void:
	await check_captured("forge", _hire, _wages)


func test_an_item_and_a_node_whose_scripts_are_loaded_by_name_are_captured() -> void:
	await check_captured("forge", _make_wares, _wares)


func test_a_running_thread_is_left_in_its_variable() -> void:
	await start("forge")
	await save_game()
	var digger := at("Digger")
	for undo: Callable in [rest_cleanly, load_game, new_game]:
		digger.begin()
		digger.depth = 3
		var worker: Thread = digger.worker
		await undo.call()
		check_eq([digger.worker, digger.depth], [worker, 0], undo.get_method())
		digger.worker = worker
		digger.end()


func test_a_save_while_a_thread_runs_loads_without_a_warning() -> void:
	await start("forge")
	at("Digger").begin()
	at("Digger").depth = 3
	await save_game()
	at("Digger").end()
	await continue_game()
	check_eq([at("Digger").worker, at("Digger").depth], [null, 3])


func _give_an_order() -> void:
	at("Smith").order = Smith.Order.new(Vector2(1000, 0))
	at("Smith").order.steps = 2


func _check_it_is_carried_out(way: String) -> void:
	var smith: Smith = at("Smith")
	if check(smith.order, way):
		check_eq([smith.order.goal, smith.order.steps], [Vector2(1000, 0), 2], way)
		smith.position.x = 998
		await frames(4)
		check_eq(smith.position, Vector2(1000, 0), way)


func _hire() -> void:
	at("Smith").add_child(Smith.Apprentice.new(12))


func _wages() -> Array:
	var hired := at("Smith").get_children().filter(func(child): return child is Smith.Apprentice)
	return hired.map(func(apprentice): return apprentice.wage)


func _make_wares() -> void:
	var tonic: RefCounted = at("Smith").make("tonic")
	var glow: Node = at("Smith").make("glow")
	tonic.strength = 5
	glow.strength = 6
	at("Smith").stock.append(tonic)
	at("Smith").add_child(glow)


func _wares() -> Array:
	var wares: Array = at("Smith").stock + at("Smith").find_children("*", "Node2D", false, false)
	return wares.map(func(it): return [it.get_script().resource_path, it.strength] if it else null)
