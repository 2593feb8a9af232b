extends "story.gd"
## Made `checkpoint.wsrf`. No test runs it: that file is evidence, and is never made again.
## A later format gets a folder of its own, where a copy of this is run with
## `godot --headless --path tests -- --script=<this script> <absolute path of the save>`.


func run(args: Array) -> int:
	await _visit_annex()
	var vault := await open("vault")
	await _drop_actors(vault)
	await _play(vault)
	_rearrange(vault)
	_run_machine(vault.get_node("Machine"))
	await frames(2)
	return WorldStateSubsystem.save_to_file(args[0], true)


func _visit_annex() -> void:
	var annex := await open("annex")
	annex.get_node("Hatch").health = 1
	annex.get_node("Guard").queue_free()
	await frames()
	annex.queue_free()
	await frames()
	check_eq(WorldStateSubsystem.reset_world_region("Annex", "Rest").pending_restore, 1)


func _drop_actors(vault: Node) -> void:
	var stain := spawn(vault.get_node("Shelf"), "fixture", "Stain")
	var ally := spawn(vault, "creature", "Ally")
	var reward := spawn(vault, "treasure", "Reward", "reward")
	ally.position.x = 2
	await frames()
	stain.health = 40
	stain.remember({"souls": 900})
	ally.position.x = 6
	reward.queue_free()


func _play(vault: Node) -> void:
	for path: String in CHANGES:
		for property: String in CHANGES[path]:
			vault.get_node(path).set(property, CHANGES[path][property])
	var gate := vault.get_node("Gate")
	gate.value = every_value()
	gate.remember(every_value())
	gate.stats.strength = 12
	gate.add_to_group("opened")
	gate.set_meta("opened_by", "Zoë")

	var made := SaveV1Stats.new()
	made.strength = 5
	var built_in: Mesh = vault.get_node("Machine/Mesh").mesh
	vault.get_node("Chest").value = [load(FOLDER + "red.tres"), built_in, made]
	vault.get_node("Rat").value = gate
	state_of(vault.get_node("Chest")).consume(false)
	for path in ["Relic", "Bat", "Alcove/Gem", "Shelf/Key", "Niche/Urn", "Cart/Part"]:
		vault.get_node(path).queue_free()

	var statue := vault.get_node("Statue")
	statue.position.y = 5
	state_of(statue).capture_baseline()
	statue.position.y = 9
	await frames()


func _rearrange(vault: Node) -> void:
	vault.get_node("Cart").reparent(vault.get_node("Shelf"))
	vault.get_node("Machine/Cog").reparent(vault.get_node("Machine/Walker"))
	var gate := vault.get_node("Gate")
	gate.get_node("Part").renamed.disconnect(gate._on_part_renamed)
	var pet := vault.get_node("Pet")
	pet.reparent(gate.get_node("Part"))
	pet.name = "Rex"


func _run_machine(machine: Node) -> void:
	machine.get_node("Mesh").material_override = load(FOLDER + "red.tres")
	machine.get_node("Fuse").start(40)
	machine.get_node("Fuse").wait_time = 100
	machine.get_node("Player").play("swing")
	machine.get_node("Player").seek(4, true)
	machine.get_node("Tree").get("parameters/playback").start("open")
