@tool
extends OptionButton
## Shows which preset a policy is, and offers the others.

signal picked(policy: WsrfResetPolicy)

const Presets := preload("presets.gd")

## Null is the default policy.
var policy: WsrfResetPolicy:
	set = _show

var _policies: Dictionary[int, WsrfResetPolicy]


func _init() -> void:
	_policies = Presets.fill(get_popup())
	add_separator("For this node alone")
	add_item("Custom")
	set_item_tooltip(-1, "A copy of the present policy, which you can edit")
	fit_to_longest_item = false
	clip_text = true
	item_selected.connect(_on_selected)


func _show(value: WsrfResetPolicy) -> void:
	policy = value
	var index: Variant = _policies.find_key(value)
	select(item_count - 1 if index == null else index)


func _on_selected(index: int) -> void:
	if index in _policies:
		picked.emit(_policies[index])
	else:
		picked.emit(WsrfResetPolicy.new() if policy == null else policy.duplicate())
