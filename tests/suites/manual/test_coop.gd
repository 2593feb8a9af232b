extends "fixtures/coop_test.gd"
## The co-op recipe, with this process as the server and a second one as the client.

const OPTIONAL_MODULES := true
const TIMEOUT := 150


func test_a_late_player_catches_up_and_both_rest_together() -> void:
	if not OS.is_debug_build():
		# A release template logs this as its multiplayer forgets a node's path.
		allow_error("'tree_exited', callable: ''")
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	check_eq(peer.create_server(0), OK)
	await open_game(peer)
	wave.add_child(MONSTER.instantiate(), true)
	for is_bare in [true, false]:
		room.get_node("NestsSpawner").spawn(is_bare)
	room.get_node("Guard").take_hit(2)
	await kill(room.get_node("Rat"))
	await kill(room.get_node("Gem"))

	var script := "res://suites/manual/fixtures/coop_client.gd"
	var client := start_child(script, [peer.host.get_local_port()])
	await wait_until(func(): return not OS.is_process_running(client), "the client ends")
	if OS.is_process_running(client):
		OS.kill(client)
	else:
		check_eq(OS.get_process_exit_code(client), 0, "the client's checks")
	check_eq(monsters(), [0, 0])
	check_eq([room.get_node("Guard").health, room.has_node("Rat")], [3, true])
	await close_game()
