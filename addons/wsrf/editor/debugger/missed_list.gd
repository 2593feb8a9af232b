@tool
extends RichTextLabel
## The state that the game's resets, departures and saves have left out, with the fix for each.

const Look := preload("../look.gd")

const NOTHING := "State that a reset, a scene change or a save leaves out is listed here."
const INCOMPLETE := (
	"The game stopped while this tab was hidden, so this list may be incomplete. "
	+ "The Errors tab has the warnings."
)

## How many of the game's findings have come, so that it sends only later ones.
var seen := 0


func _init() -> void:
	name = "Left Out"
	selection_enabled = true
	context_menu_enabled = true
	add_text(NOTHING)


func forget() -> void:
	seen = 0
	clear()
	add_text(NOTHING)
	_show_count()


## A hidden tab asks nothing of the game, so an empty list must not read as "nothing was left out".
func show_incomplete() -> void:
	if seen == 0:
		clear()
	add_text(INCOMPLETE)


## Uses no BBCode, since names may hold brackets.
func add(findings: Array) -> void:
	for finding: Dictionary in findings:
		if seen == 0:
			clear()
		seen += 1
		push_color(Look.color(&"warning_color"))
		push_bold()
		add_text(finding.scene.trim_prefix("res://"))
		if not finding.property.is_empty():
			add_text(": %s" % finding.property)
		pop_all()
		add_text("\n%s\n\n" % finding.message)
		_show_count()


func _show_count() -> void:
	var tabs: TabContainer = get_parent()
	var title := str(name) if seen == 0 else "%s (%d)" % [name, seen]
	tabs.set_tab_title(tabs.get_tab_idx_from_control(self), title)
