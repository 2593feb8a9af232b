extends RefCounted
## Prints the figures, and keeps count of the targets.

var _headings := 0
var _targets := 0
var _missed := 0


func is_empty() -> bool:
	return _headings == 0


## The time since the start tells where the benchmark's own minutes go.
func heading(text: String) -> void:
	_headings += 1
	print("\n%s [at %d s]" % [text, roundi(Time.get_ticks_msec() / 1e3)])


func figure(label: String, value: float, unit: String) -> void:
	print(_row(label, value, unit))


func at_least(label: String, value: float, unit: String, target: float) -> void:
	_judge(_row(label, value, unit), "at least %s" % target, value >= target)


func at_most(label: String, value: float, unit: String, target: float) -> void:
	_judge(_row(label, value, unit), "at most %s" % target, value <= target)


func columns(label: String, cells: Array) -> void:
	var line := "  " + label.rpad(20)
	for cell: Variant in cells:
		line += ("%.2f" % cell if cell is float else cell).lpad(12)
	print(line)


func print_totals() -> void:
	print("\n%d of %d targets reached" % [_targets - _missed, _targets])


func _row(label: String, value: float, unit: String) -> String:
	return "  %s%10.2f %s" % [label.rpad(58), value, unit]


func _judge(row: String, target: String, reached: bool) -> void:
	_targets += 1
	_missed += int(not reached)
	print("%s%s%s" % [row.rpad(86), target.rpad(16), "reached" if reached else "MISSED"])
