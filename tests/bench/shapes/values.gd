extends "../shape.gd"
## Variables that hold a lot of data.

const Item := preload("item.gd")
const READERS := 1000


func shape_large_values() -> void:
	await scaling("Baseline, save, reset and load of one large value", 20_000, _use_large_values)


func shape_shared_table() -> void:
	var title := "%d actors that share a read-only table, by its rows" % sized(READERS)
	await flat(title, 200, _share_table)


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
