extends Node
## Plays the first version of the game, and saves it to the path that it is given.


func _ready() -> void:
	Weather.position.x = 3.0
	(await _visit("cave")).get_node("Lever").count = 1
	var vault := await _visit("vault")
	Hero.bag.assign([load("res://potion.tres"), vault.get_node("Chest").prize, Item.new()])
	Hero.bag[2].title = "stick"
	_wear(Hero.bag[2])
	Hero.bag[2].bonuses.erase("grit")
	vault.get_node("Chest").prize = null
	vault.get_node("Door").count = 2
	_train_hero()
	await _play_in(await _visit("town"))
	get_tree().quit(WorldStateSubsystem.save_to_file(OS.get_cmdline_user_args()[0]))


func _train_hero() -> void:
	Hero.weapon = Hero.Weapon.LONG_BOW
	Hero.spare = Hero.Weapon.LONG_BOW
	Hero.owned.append(Hero.Weapon.LONG_BOW)
	Hero.rack.append(Hero.Weapon.LONG_BOW)
	Hero.ammunition[Hero.Weapon.LONG_BOW].append("arrow")
	Hero.flags.met_smith = true
	Hero.flags.erase("is_cursed")
	Hero.flags.quests = {"rats": 4}
	Hero.charms.append(Hero.Charm.new())
	Hero.charms[0].dmg = 40
	Hero.pouch = Pouch.new()
	Hero.pouch.slots.left = 1


func _play_in(town: Node) -> void:
	Hero.friends = [town.get_node("Beggar"), town.get_node("Gate")]
	town.get_node("Gate").count = 3
	town.get_node("Nest/Rat").count = 4
	town.get_node("Statue").queue_free()
	var gem: Node2D = load("res://gem.tscn").instantiate()
	gem.position = Vector2(5, 6)
	gem.carats = 7
	gem.cuts = {"top": 2}
	_wear(gem)
	town.add_child(gem)
	var aura := Aura.new()
	aura.name = "Aura"
	_wear(aura)
	town.get_node("Gate").add_child(aura)
	town.add_child(load("res://relic.tscn").instantiate())
	await _frames()
	gem.facets.erase("girdle")


func _wear(thing: Object) -> void:
	thing.traits.hot = 1
	thing.uses.count = 1
	thing.traits.erase("wet")
	thing.traits.marks.rune = 2


func _visit(level: String) -> Node:
	await _frames()
	get_tree().change_scene_to_file("res://%s.tscn" % level)
	await _frames()
	return get_tree().current_scene


func _frames() -> void:
	for frame in 3:
		await get_tree().process_frame
