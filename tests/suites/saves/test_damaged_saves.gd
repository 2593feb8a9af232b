extends "fixtures/save_test.gd"
## Bytes that are not a whole save are refused before anything changes.

const SEED := 4
const FLIPS := 500


func test_every_truncation_is_refused() -> void:
	await _check_all_refused(
		func(save): return range(save.size()).map(func(size): return save.slice(0, size))
	)


func test_every_bit_flip_in_the_header_is_refused() -> void:
	await _check_all_refused(
		func(save): return range(HEADER_SIZE * 8).map(func(bit): return _flipped(save, [bit]))
	)


func test_seeded_bit_flips_are_refused() -> void:
	await _check_all_refused(_seeded_flips)


func test_trailing_bytes_are_refused() -> void:
	await _check_all_refused(func(save): return [save + PackedByteArray([0]), save + save])


func test_foreign_data_is_refused() -> void:
	var zeros := PackedByteArray()
	zeros.resize(4096)
	var foreign := [zeros, '{"level": 3, "gold": 9}'.to_utf8_buffer(), var_to_bytes({"gold": 9})]
	await _check_all_refused(func(_save): return foreign)


func test_each_cause_has_its_own_message() -> void:
	await play(await open())
	var save := world.export_persistent_snapshot()
	expect_error("")
	var damaged := _error_for(_flipped(save, [save.size() * 8 - 1]))
	var foreign := _error_for(_flipped(save, [0]))
	check_has(_error_for(from_a_newer_game(save)), "newer")
	check_has(damaged, "damaged")
	check(foreign != damaged and not foreign.containsn("newer"), foreign)


## The save holds progress that the world lacks, so that applying any part of it would show.
func _check_all_refused(spoil: Callable) -> void:
	var level := await open()
	await play(level)
	var save := world.export_persistent_snapshot(true)
	world.clear_session()
	change(level.get_node("Crate/Gem"))
	await frames()
	var before := world.export_persistent_snapshot(true)
	var heard := listen([world.snapshot_imported, world.actor_presence_changed])
	var spoiled: Array = spoil.call(save)
	expect_error("")
	for index in spoiled.size():
		if not check_refused(world.import_persistent_snapshot(spoiled[index]), "case %d" % index):
			break
	await frames()
	check_eq(heard, [])
	check_eq(world.export_persistent_snapshot(true), before, "the records")
	check_no_progress(level)
	check_no_fight(level)
	check_changed(level.get_node("Crate/Gem"))
	import_ok(save)
	check_progress(level)


func _seeded_flips(save: PackedByteArray) -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = SEED
	var spoiled := []
	for _case in FLIPS:
		# An odd number of flips cannot cancel out.
		var bits := range(random.randi_range(0, 2) * 2 + 1)
		spoiled.append(
			_flipped(save, bits.map(func(_bit): return random.randi() % (save.size() * 8)))
		)
	return spoiled


func _flipped(save: PackedByteArray, bits: Array) -> PackedByteArray:
	var bytes := save.duplicate()
	for bit: int in bits:
		bytes[bit >> 3] ^= 1 << (bit & 7)
	return bytes


func _error_for(bytes: PackedByteArray) -> String:
	return "\n".join(world.import_persistent_snapshot(bytes).errors)
