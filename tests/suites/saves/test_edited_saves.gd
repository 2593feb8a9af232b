extends "../chaos/fixtures/chaos_test.gd"
## A save that was edited and given new checksums is refused or loaded, but never causes a panic.

const SaveFile := preload("../compatibility/fixtures/save_file.gd")
const Holder := preload("fixtures/edited_holder.gd")
const TIMEOUT := 500


func test_any_byte_of_the_body_may_be_wrong() -> void:
	allow_complaints()
	var level := make_level()
	var holder := make_actor(level, "Holder", Holder.new(), "persistent")
	await enter(level)
	holder.play()
	var body := body_of(world.export_persistent_snapshot(true))
	var loaded := 0
	for at in body.size():
		for byte: int in [body[at] ^ 1, 97]:
			var edited := body.duplicate()
			edited[at] = byte
			loaded += int(world.import_persistent_snapshot(SaveFile.seal(edited)).was_executed)
		await frames()
	check(loaded > 100 and loaded < body.size() * 2, "%d of the edited saves are loaded" % loaded)
	await close(level)
	await check_unharmed()
