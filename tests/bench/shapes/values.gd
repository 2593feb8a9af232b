extends "../shape.gd"
## Variables that hold a lot of data.

const Item := preload("item.gd")
const READERS := 1000
const ROOM_SIZE := 50
const SAVE := "user://bench/again.save"


func shape_large_values() -> void:
	await scaling("Baseline, save, reset and load of one large value", 20_000, _use_large_values)


func shape_shared_table() -> void:
	var title := "%d actors that share a read-only table, by its rows" % sized(READERS)
	await flat(title, 200, _share_table)


func shape_saving_again() -> void:
	await scaling("save_game() on the main thread, by an inventory's items", 100, _save_items)
	await flat("save_game() on the main thread, by the levels that are away", 20, _save_levels)


func _save_items(count: int) -> void:
	var level := await open_level(critter_level(1, 1))
	critters_in(level)[0].belongings = range(count).map(func(_index): return Item.new())
	await _save("the first save")
	await _save("with nothing changed")
	await discard(level)


func _save_levels(count: int) -> void:
	var containers := []
	for index in count:
		var level := await open_level(critter_level(ROOM_SIZE, ROOM_SIZE), "room%d" % index)
		containers.append(world.get_container_id(level))
		for actor in critters_in(level):
			actor.health -= 1
		level.free()
	await test.frames(2)
	world.export_persistent_snapshot(true)
	await _save("with nothing changed")
	containers.map(world.forget_container)


## No actor is busy, so all the work of the main thread is in the call.
func _save(label: String) -> void:
	var report: WsrfSaveReport = await instant(label, world.save_game.bind(SAVE))
	while report.is_pending():
		OS.delay_msec(5)
		await test.frames()
	test.check_eq(report.error, OK, label)
	world.delete_save(SAVE)


func _use_large_values(size: int) -> void:
	var makers := {
		"Array": func(count): return range(count),
		"Dictionary": _grid,
		"PackedFloat32Array": func(count): return PackedFloat32Array(range(count * 10)),
		"resources":
		func(count): return range(ceili(count / 50.0)).map(func(_index): return Item.new()),
	}
	for kind: String in makers:
		var level := critter_level(1, 1).instantiate()
		var actor := level.get_node("Cell0/Critter0")
		actor.belongings = makers[kind].call(size)
		var larger: Variant = makers[kind].call(size + 50)
		var expected := [actor.belongings.size(), larger.size()]
		var sizes: Array = await instant(kind, _round_trip.bind(level, actor, larger))
		test.check_eq(sizes, expected, "the sizes of the " + kind)
		await discard(level)


## Returns the value's size after the reset, and after the load.
func _round_trip(level: Node, actor: Node, changed: Variant) -> Array:
	await test.enter(level)
	actor.belongings = changed
	var save := world.export_persistent_snapshot(true)
	test.rest()
	var after_reset: int = actor.belongings.size()
	world.import_persistent_snapshot(save)
	return [after_reset, actor.belongings.size()]


func _grid(size: int) -> Dictionary:
	var cells := {}
	for index in size:
		cells[Vector2i(index, 0)] = index
	return cells


func _share_table(rows: int) -> void:
	var prices := {}
	for index in rows:
		var row := {"price": index, "weight": 1.0}
		row.make_read_only()
		prices["item %d" % index] = row
	prices.make_read_only()
	var level := critter_level(sized(READERS), 100).instantiate()
	for actor in critters_in(level):
		actor.belongings = prices
		# Actors with equal values could share all that is captured of them.
		actor.seat = actor.get_index()
	await step("load", test.tree.root.add_child.bind(level))
	test.check_eq((await instant("reset", test.rest)).restored, sized(READERS), "restored")
	test.check(is_same(critters_in(level)[-1].belongings, prices), "the table is still shared")
	await discard(level)
