extends "fixtures/outside_test.gd"
## No BBCode in a save makes a label load a file from outside the project.

const INSIDE := "[b]1/2[/b] [img]" + FIXTURES + "inside.tres[/img] [font_size=9]..[/font_size]"
const SLOT := "user://tags.save"


func test_each_tag_does_trip_the_wire_if_no_save_is_involved() -> void:
	for tag in _outside_tags():
		_show(tag)
		check(take_tripwire(), tag)


func test_a_text_is_escaped_wherever_it_is_held() -> void:
	await save_board(func(): board.fill(MARKER))
	for tag in _outside_tags():
		check_eq(load_with(tag).warnings, [], tag)
		var texts := board.texts()
		for place: String in texts:
			var what := "%s in: %s" % [tag, place]
			check_has(texts[place], "[lb]", what)
			# A NodePath drops the second of two slashes.
			if place != "NodePath":
				check_eq(texts[place], _escaped(tag), what)
			_show(texts[place])
			check_not_tripped(what)


func test_a_labels_own_text_is_shown_as_it_is_written() -> void:
	await save_board(func(): label.text = MARKER)
	for tag in _outside_tags():
		load_with(tag)
		_check_shown_as_written(label, tag)


func test_the_text_of_a_label_that_play_added_is_shown_as_it_is_written() -> void:
	var add_label := func():
		board.add_child(make_label("Added"))
		board.get_node("Added").text = MARKER
	await save_board(add_label)
	for tag in _outside_tags():
		load_with(tag)
		_check_shown_as_written(board.get_node("Added"), tag)


func test_a_text_in_a_saved_baseline_is_escaped() -> void:
	var replace_baseline := func():
		label.text = MARKER
		state_of(board).capture_baseline()
		label.text = "later"
	await save_board(replace_baseline)
	for tag in _outside_tags():
		load_with(tag)
		rest()
		_check_shown_as_written(label, tag)


func test_a_text_bound_to_set_text_is_escaped() -> void:
	await save_board(func(): board.posted.connect(label.set_text.bind(MARKER)))
	_check_each_tag_is_posted_as_written()


func test_a_text_bound_to_a_method_of_a_script_is_escaped() -> void:
	await save_board(func(): board.posted.connect(board.display.bind(MARKER)))
	_check_each_tag_is_posted_as_written()


func test_a_connection_to_another_method_that_parses_tags_is_not_made() -> void:
	await save_board(func(): board.posted.connect(label.set_text.bind(MARKER)))
	for method in ["append_text", "parse_bbcode"]:
		for tag in _outside_tags():
			check_has(load_with(tag, {"set_text": method}).warnings, "connection", method)
			check_eq(board.posted.get_connections(), [], method)
			board.posted.emit()
			check_not_tripped("%s(%s)" % [method, tag])


func test_a_text_in_the_info_of_a_save_is_escaped() -> void:
	for tag in _outside_tags():
		var info := await _through_info({"title": tag, tag: [PackedStringArray([tag])]})
		var escaped := _escaped(tag)
		check_eq(info, {"title": escaped, escaped: [PackedStringArray([escaped])]})
		_show(info.title)
		check_not_tripped(tag)


func test_a_level_that_opens_after_the_load_in_a_new_process_gets_the_escaped_text() -> void:
	await save_board(func(): _post_and_fill(MARKER))
	FileAccess.open(SLOT, FileAccess.WRITE).store_buffer(with_texts({MARKER: _outside_tags()[0]}))
	var key: String = board.owner.get_node("WsrfLevel").instance_key
	var child := run_child(get_script().resource_path, [key])
	check_eq(child.exit_code, 0, child.output)


func test_a_tag_with_the_uid_of_an_outside_file_is_escaped() -> void:
	var uid := ResourceUID.create_id()
	ResourceUID.add_id(uid, PICTURE)
	var tag := "[img]%s[/img]" % ResourceUID.id_to_text(uid)
	await save_board(func(): label.text = MARKER)
	load_with(tag)
	_check_shown_as_written(label, tag)
	ResourceUID.remove_id(uid)


func test_tags_that_stay_inside_come_back_unchanged() -> void:
	await save_board(func(): _post_and_fill(MARKER))
	check_eq(load_with(INSIDE).warnings, [])
	var texts := board.texts()
	texts.erase("NodePath")
	for place: String in texts:
		check_eq(texts[place], INSIDE, place)
	check_eq(label.text, INSIDE, "the label")
	label.text = ""
	board.posted.emit()
	check_eq(label.text, INSIDE, "the connection")
	check_eq(await _through_info({"title": INSIDE}), {"title": INSIDE})


## The second process.
func run(args: Array) -> void:
	check(WorldStateSubsystem.load_from_file(SLOT).was_successful())
	await open_board(args[0])
	_check_shown_as_written(label, _outside_tags()[0])
	label.text = ""
	board.posted.emit()
	_check_shown_as_written(label, _outside_tags()[0])
	check_eq(board.text, _escaped(_outside_tags()[0]))


func _outside_tags() -> Array[String]:
	var tags: Array[String] = []
	for form: String in [
		"[img]%s[/img]", "[img=4x4]%s[/img]", "[img width=4 tooltip='a]b']%s[/img]", "[img]%s"
	]:
		tags.append(form % PICTURE)
	for form: String in [
		"[font=%s]a[/font]",
		"[font name=%s]a[/font]",
		"[font size=9 n='%s']a[/font]",
		"[dropcap font=%s]a[/dropcap]",
		"[dropcap f=%s]a[/dropcap]",
	]:
		tags.append(form % FONT)
	tags.append("[img]%s[/img]" % ProjectSettings.globalize_path(PICTURE))
	tags.append('[font name="%s"]a[/font]' % ProjectSettings.globalize_path(FONT))
	tags.append("[img]%sinside.tres[/img] [img]%s[/img]" % [FIXTURES, PICTURE])
	return tags


func _escaped(text: String) -> String:
	for tag in ["img", "font", "dropcap"]:
		text = text.replace("[" + tag, "[lb]" + tag)
	return text


## In a label of its own, so that no earlier text keeps a file in the engine's cache.
func _show(text: String) -> void:
	var shown := make_label("Shown")
	tree.root.add_child(shown)
	shown.append_text(text)
	shown.free()


func _post_and_fill(text: String) -> void:
	board.fill(text)
	label.text = text
	board.posted.connect(label.set_text.bind(text))


func _through_info(info: Dictionary) -> Dictionary:
	var options := WsrfSaveOptions.new()
	options.info = info
	await WorldStateSubsystem.save_game(SLOT, options).wait()
	var written := FileAccess.get_file_as_bytes(SLOT).hex_encode()
	check(info.title.to_utf8_buffer().hex_encode() in written, "the file has the text as given")
	return WorldStateSubsystem.read_save_info(SLOT).info


func _check_each_tag_is_posted_as_written() -> void:
	for tag in _outside_tags():
		load_with(tag)
		board.posted.emit()
		_check_shown_as_written(label, tag)


func _check_shown_as_written(shown: RichTextLabel, tag: String) -> void:
	check_eq(shown.get_parsed_text(), tag)
	check_not_tripped(tag)
