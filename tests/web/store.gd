extends "../suites/slots/fixtures/slot_test.gd"
## Saves in the browser's database. Each method is one visit of the page, and names the next one.
##
## Most visits are left as a player leaves them: the game does not quit, and gets no further frame.

const LogWatch := preload("../runner/log_watch.gd")
const SLOT := "user://slots/deep/one.save"
const OTHER := "user://other.save"
const QUOTA := 1 << 20
## While one transaction has work, the browser starts no other.
const HOLD := """
	window.isHeld = true;
	const files = IDBFS.dbs['/userfs'].transaction('FILE_DATA', 'readwrite').objectStore('FILE_DATA');
	(function ask() { if (window.isHeld) files.count().onsuccess = ask; })();
"""

var _log := LogWatch.new()
var _gate: Node


func run(args: Array) -> void:
	OS.add_logger(_log)
	_gate = (await change_scene("dungeon")).get_node("Gate")
	await call("_" + args[0])
	OS.remove_logger(_log)
	print("The story has ended.")


func _reopened() -> void:
	await _save(1)
	JavaScriptBridge.eval(HOLD)
	_gate.health = 2
	var report := world.save_game(SLOT)
	await frames(120)
	check(report.is_pending(), "the save waits for the browser")
	JavaScriptBridge.eval("window.isHeld = false")
	check_eq((await ended(report)).error, OK)
	await _leave("reload", "reloaded")


func _reloaded() -> void:
	await _check_health(SLOT, 2)
	await _check_health(SLOT + ".bak", 1)
	check_eq(world.save_to_file(OTHER), OK)
	await _save(5)
	await _leave("reopen", "opened_again")


func _opened_again() -> void:
	await _check_health(OTHER, 1)
	check_eq(world.delete_save(OTHER), OK)
	await _check_health(SLOT, 5)
	await _save(6)
	await _leave("reload", "after_deleting")


func _after_deleting() -> void:
	check(not FileAccess.file_exists(OTHER), "the deleted save is gone")
	expect_error("keeps only the files under user://")
	for path in ["/tmp/slot.save", "/userfs/../slot.save"]:
		check_eq((await ended(world.save_game(path))).error, ERR_FILE_BAD_PATH, path)
		check(not FileAccess.file_exists(path), path)


## The page loads anew as soon as it hears that the game has quit.
func _quitting() -> void:
	_fill_with_noise()
	_gate.health = 3
	ride(_gate, 4.0)
	var report := world.save_game(SLOT, options({"max_wait": 60.0}))
	await frames()
	check(report.is_pending() and not FileAccess.file_exists(SLOT), "the save still waits")
	_gate.tree_exiting.connect(func(): world.save_to_file(OTHER))
	await _leave("reloadAtExit", "after_quitting")


func _after_quitting() -> void:
	await _check_health(SLOT, 3)
	await _check_health(OTHER, 3)


func _full() -> void:
	await _save(1)
	await _save(2)
	await _leave("reopen", "filled")


## Chromium remembers for a while that there was room, so the quota comes before any write.
func _filled() -> void:
	JavaScriptBridge.eval("void host.setQuota(%d)" % QUOTA)
	while not JavaScriptBridge.eval("host.quota"):
		await frames()
	_fill_with_noise()
	_gate.health = 5
	expect_error('save_game() is refused: "%s" cannot be changed: the browser has no room' % SLOT)
	expect_error('save_to_file() has been undone: "%s" cannot be changed' % OTHER)
	check_eq(world.save_to_file(OTHER), OK)
	for report: WsrfSaveReport in [world.save_game(SLOT), world.save_game(SLOT)]:
		check_eq((await ended(report)).error, ERR_FILE_CANT_WRITE)
	await _check_the_old_saves()
	await _leave("reload", "still_full")


func _still_full() -> void:
	await _check_the_old_saves()
	await _save(6)


func _forbidden() -> void:
	await _leave("reopen", "without_site_data", true)


func _without_site_data() -> void:
	expect_error("does not let this page store data")
	check_eq((await ended(world.save_game(SLOT))).error, ERR_FILE_NO_PERMISSION)
	check_eq(world.save_to_file(SLOT), ERR_FILE_NO_PERMISSION)
	check(not FileAccess.file_exists(SLOT), "nothing looks saved")
	_gate.health = 9
	var snapshot := world.export_persistent_snapshot()
	_gate.health = 0
	import_ok(snapshot)
	check_eq(_gate.health, 9, "the game goes on")


## A browser closes the database when the player clears the site's data.
func _lost() -> void:
	await _save(1)
	await _save(2)
	JavaScriptBridge.eval("IDBFS.dbs['/userfs'].close()")
	_gate.health = 5
	expect_error("the browser has refused to store it (InvalidStateError)")
	check_eq((await ended(world.save_game(SLOT))).error, ERR_FILE_CANT_WRITE)
	await _check_the_old_saves()
	await _leave("reload", "check_the_old_saves")


func _check_the_old_saves() -> void:
	await _check_health(SLOT, 2)
	await _check_health(SLOT + ".bak", 1)
	check(not FileAccess.file_exists(OTHER), "a refused save is not there")


## Makes a save large, even when it is compressed.
func _fill_with_noise() -> void:
	var noise := PackedInt32Array()
	for part in QUOTA:
		noise.append(randi())
	_gate.loot.append(Marshalls.raw_to_base64(noise.to_byte_array()))


func _save(health: int) -> void:
	_gate.health = health
	await save_ok(SLOT)


func _check_health(path: String, health: int) -> void:
	await reload(path)
	_gate = tree.current_scene.get_node("Gate")
	check_eq(_gate.health, health, path)


## It returns only if something has failed, which the runner then shows.
func _leave(way: String, next: String, forbids_data := false) -> void:
	_check_failures += _log.settle(_expected_in_log)
	if _check_failures.is_empty():
		var args := ["--headless", "--fixed-fps", "60", "--", "--script=res://web/store.gd", next]
		JavaScriptBridge.eval("host.%s(%s, %s)" % [way, JSON.stringify(args), forbids_data])
		if way == "reloadAtExit":
			tree.quit()
		await tree.root.tree_exiting
