extends WsrfTest
## Arrays and dictionaries that the game has rearranged.


class Keeper:
	extends Node
	@onready var left := [$"../A", $"../B"]


class Pack:
	extends Node
	var items := [Gradient.new()]


class Table:
	extends Node
	var slots := {"weapon": null, "gold": 0}


class Inventory:
	extends Node
	var state := {"gold": 0, "on_use": null}


func test_list_of_nodes_gains_no_double_when_one_is_gone() -> void:
	var level := make_level()
	var a := make_actor(level, "A", Node3D.new(), "unique_pickup")
	var b := make_actor(level, "B")
	var keeper: Keeper = make_actor(level, "Keeper", Keeper.new())
	await enter(level)
	keeper.left.erase(a)
	a.free()
	rest()
	check_eq(keeper.left, [b])


func test_import_keeps_reordered_private_resources_apart() -> void:
	var level := make_level()
	var pack: Pack = make_actor(level, "Pack", Pack.new(), "shortcut")
	await enter(level)
	pack.items.append(Gradient.new())
	pack.items[0].resource_name = "sword"
	pack.items[1].resource_name = "shield"
	var save := WorldStateSubsystem.export_persistent_snapshot()
	pack.items.reverse()
	WorldStateSubsystem.import_persistent_snapshot(save)
	check_eq(
		pack.items.map(func(item: Resource) -> String: return item.resource_name),
		["sword", "shield"]
	)


func test_dictionary_with_a_node_saves_its_other_keys() -> void:
	var level := make_level()
	var actor: Table = make_actor(level, "A", Table.new(), "shortcut")
	await enter(level)
	actor.slots = {"weapon": level, "gold": 5}
	var save := WorldStateSubsystem.export_persistent_snapshot()
	actor.slots = {"gold": 9}
	WorldStateSubsystem.import_persistent_snapshot(save)
	check_eq(actor.slots.gold, 5)
	check(actor.slots.get("weapon") is not int, str(actor.slots))


func test_method_in_a_dictionary_is_saved() -> void:
	var level := make_level()
	var actor: Inventory = make_actor(level, "A", Inventory.new(), "shortcut")
	await enter(level)
	actor.state = {"gold": 5, "on_use": level.hide}
	var save := WorldStateSubsystem.export_persistent_snapshot()
	actor.state = {}
	WorldStateSubsystem.import_persistent_snapshot(save)
	check_eq([actor.state.gold, actor.state.on_use], [5, level.hide])


func test_lambda_in_a_dictionary_is_not_lost_silently() -> void:
	expect_warning("state")
	var level := make_level()
	var actor: Inventory = make_actor(level, "A", Inventory.new(), "shortcut")
	await enter(level)
	actor.state = {"gold": 5, "on_use": func(): level.hide()}
	var save := WorldStateSubsystem.export_persistent_snapshot()
	actor.state = {}
	WorldStateSubsystem.import_persistent_snapshot(save)
	check_eq(actor.state.gold, 5)
