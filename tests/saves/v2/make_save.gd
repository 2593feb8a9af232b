extends WsrfTest
## Made `checkpoint.wsrf`. No test runs it: that file is evidence, and is never made again. It was
## run with `godot --headless --path tests -- --script=<this script> <absolute path of the save>`.

const Party := preload("party.gd")


func run(args: Array) -> int:
	ProjectSettings.set_setting("wsrf/saves/game_version", 3)
	tree.change_scene_to_file("res://saves/v2/inn.tscn")
	await frames(3)
	var ally: Party = load("res://saves/v2/party.tscn").instantiate()
	ally.name = "Ally"
	tree.current_scene.add_child(ally)
	await frames()
	_play(tree.current_scene, ally)
	var options := WsrfSaveOptions.new()
	options.include_resettable = true
	options.info = {"place": "The inn", "level": 7}
	options.thumbnail = Image.create_empty(4, 2, false, Image.FORMAT_RGB8)
	var report := WorldStateSubsystem.save_game(args[0], options)
	if report.is_pending():
		await report.completed
	return report.error


func _play(inn: Node, ally: Party) -> void:
	var knight: Party = inn.get_node("Knight")
	var squire: Party = inn.get_node("Squire")
	squire.stats.health = 20
	state_of(squire).capture_baseline()
	squire.stats.health = 5
	squire.stats.leader = knight.stats

	knight.bag[0].wear = 2
	knight.bag.append(Party.Item.new())
	knight.bag[1].title = "axe"
	knight.held = knight.bag[1]
	knight.stacks.append(Party.Stack.new(7))
	knight.dice.state = 12345
	knight.friends = {knight.get_node("Hand"): [ally, inn.get_node("Table"), squire.rested]}
	knight.step = squire.run.bind(4)
	knight.rested.connect(knight.count_rest.bind(2))
	knight.banner.wear = 8
	knight.quest.wear = 9

	ally.held = knight.held
	ally.bag.append(ally.bag)
