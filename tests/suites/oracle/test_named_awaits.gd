extends WsrfTest
## The actors that the oracle of interrupted play excuses are exactly those that validation names.

const EDITOR_BINARY_ONLY := true
const Oracle := preload("test_interrupted_play.gd")


func test_validation_names_the_awaits_that_are_cut_short_and_no_others() -> void:
	var findings: Array = load("res://addons/wsrf/editor/tools.gd").validate_scene(Oracle.YARD)
	findings = findings.filter(func(finding): return "await" in finding.message)
	var named := findings.map(func(finding): return str(finding.node).get_slice("/", 0))
	check_eq(named, Oracle.NAMED_BY_VALIDATION, str(findings))
