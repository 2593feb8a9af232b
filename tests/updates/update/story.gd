extends Node
## Goes on from the first version's save and says what is lost, then saves and continues again.
##
## With `live` as its second argument, it loads the save into a town that is there already.
## With `same_version`, the update has not raised the game's version.

const GONE := [
	'level "res://cave.tscn"', 'autoload "Weather"', 'scene "res://relic.tscn"', "res://potion.tres"
]

var _losses: Array[String] = []


func _ready() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var report: WsrfResetReport
	await _frames()
	if "same_version" in OS.get_cmdline_user_args():
		ProjectSettings.set_setting("wsrf/saves/game_version", 1)
	if "live" in OS.get_cmdline_user_args():
		(await _visit("town")).get_node("Gate").count = 99
		report = await WorldStateSubsystem.load_from_file(path).wait()
	else:
		report = await WorldStateSubsystem.continue_game(path).wait()
	for gone: String in GONE:
		_expect(gone in "".join(report.warnings), true, "%s in %s" % [gone, report.warnings])
	await _check_game(report)
	WorldStateSubsystem.save_to_file("user://again.save")
	await _check_game(await WorldStateSubsystem.continue_game("user://again.save").wait())
	_expect((await _visit("vault")).get_node("Door").count, 2, "the vault's door")
	print("nothing is lost" if _losses.is_empty() else "\n".join(_losses))
	get_tree().quit(_losses.size())


func _check_game(report: WsrfResetReport) -> void:
	await _frames()
	_expect(report.errors, PackedStringArray(), "errors")
	_check_hero()
	var town := get_tree().current_scene
	_expect(town.get_node("Gate").count, 3, "the gate")
	_expect(Hero.friends, [town.get_node("Gate")], "friends")
	var rats := town.get_node("Nest").get_children().filter(func(it): return it is Node2D)
	_expect(rats.map(func(it): return it.count), [4], "rats")
	_expect([town.has_node("Statue"), town.has_node("Relic")], [false, false], "statue and relic")
	var gem := town.get_node("Gem")
	_expect([gem.position, gem.carats], [Vector2(5, 6), 7], "what the gem was given")
	var updated := [gem.worth, gem.tags, gem.spin, gem.label, gem.get_node("Reach").collision_mask]
	_expect(updated, [20, ["red", "cut"], 2.0, gem.get_node("Count"), 4], "the gem's update")
	_expect(gem.cuts, {"top": 2, "base": 3}, "what the gem's scene has gained")
	_expect(gem.facets, {"crown": 0, "pavilion": 8}, "what the gem's _ready has gained")
	var bonuses: Dictionary = Hero.bag[1].bonuses
	_expect(bonuses.keys(), ["luck", "wit", "glow"], "what the item's _init has gained")
	_expect(bonuses.get("glow") is Gradient, true, "an object among those")
	_expect(bonuses.get("glow") != Hero.bag[0].bonuses.get("glow"), true, "its own object")
	var uses: Dictionary = Hero.bag[1].uses
	var used := [uses.drink.call(), uses.tricks.throw[0].call(), uses.keeper.get_ref().title]
	_expect(used, ["stick", "stick", "stick"], "the keys that lead to the item itself")
	_expect(town.get_node("Gate/Aura").uses.hum.call(), "Aura", "a key that leads to an added node")
	_expect(gem.uses.shine.call(), 7, "a key that leads to a spawned actor")
	_expect(Hero.pouch.slots, {"left": 1, "right": 2}, "a key of another script's constant")
	var worn := {"hot": 1, "cold": 5, "marks": {"rune": 2, "dent": 6}}
	for thing: Object in [gem, town.get_node("Gate/Aura"), Hero.bag[1]]:
		_expect(thing.traits, worn, "the traits of %s" % thing)


func _check_hero() -> void:
	var bow := Hero.Weapon.LONG_BOW
	_expect([Hero.weapon, Hero.spare, Hero.owned, Hero.rack], [bow, bow, [bow], [bow]], "weapons")
	_expect(Hero.ammunition, {0: [], 1: [], 2: ["arrow"]}, "ammunition")
	var flags := {"met_smith": true, "met_witch": false, "quests": {"rats": 4, "wolves": 0}}
	_expect(Hero.flags, flags, "flags")
	_expect(Hero.bag.map(func(it): return it and it.title), [true, true], "a bag without nulls")
	_expect(Hero.bag.map(func(it): return it.title), ["crown", "stick"], "the bag")
	if "same_version" not in OS.get_cmdline_user_args():
		_expect(Hero.charms.map(func(it): return it.damage), [41], "the charm")


func _expect(actual: Variant, expected: Variant, what: String) -> void:
	if actual != expected:
		_losses.append("%s: %s, and not %s" % [what, actual, expected])


func _visit(level: String) -> Node:
	get_tree().change_scene_to_file("res://%s.tscn" % level)
	await _frames()
	return get_tree().current_scene


func _frames() -> void:
	for frame in 3:
		await get_tree().process_frame
