extends RefCounted
## Where the manual says that an actor does not go on like its reference, and how it may differ.
##
## Each limit names the operations and moments that it covers, the lines of a cell's problems that
## it explains, and the warning that WSRF must give for it. All other lines still fail the cell.

const Cell := preload("cell.gd")

const COMEBACKS: Array[String] = ["return", "load", "restart", "elsewhere"]
const RETURNS: Array[String] = ["return", "elsewhere"]
const RESETS: Array[String] = ["reset", "respawn"]
const REFUSED := "error: Parent node is busy setting up children*"

## A limit without `operations` covers the comebacks, and one without `moments` covers all.
const BY_HABIT := {
	# A coroutine that play began ends with its node if it is long or waits for no clock.
	"ammo_box_3d":
	[
		{
			"moments": ["during1", "after1", "during2", "after2"],
			"lines": ["*/Actor: *", "*/Actor/Mesh: transform *", "*/Hero: ammo *"],
			"warning": "*_on_body_entered() is still awaiting*",
		}
	],
	"haggling_merchant":
	[
		{
			"moments": ["during1", "after2"],
			"lines": ["*/Actor*", "*Game: score *"],
			"warning": "*talk() is still awaiting*",
		}
	],
	"hanging_chandelier_3d":
	[
		{
			"moments": ["during2"],
			"lines": ["*/Actor*"],
			"warning": "*cut_chain() is still awaiting*"
		},
		# A frozen body still shows its last velocity, which the server has dropped.
		{"moments": ["after2"], "lines": ["*/Ring: *_velocity *"]},
		# The physics server does not tell what it knows of a joint, so a swing drifts a little.
		{"moments": ["during1"], "lines": ["after move 2: */Ring: *"]},
	],
	# A lambda ends with its node.
	"creep_lane":
	[
		{
			"moments": ["during1", "during3", "after3"],
			"lines": ["*/Actor: lives *", "*/Actor: children *", "*/PathFollow2D#3* is missing"],
			"warning": "*lambda*",
		}
	],
	"mimic_chest":
	[{"moments": ["during3"], "lines": ["*/Actor*", "*Level: children *"], "warning": "*lambda*"}],
	# What set-up began starts over in new nodes.
	"flame_jet": [{"lines": ["*/Actor: monitoring *", "*/Sprite: visible *", "*/Hero: health *"]}],
	"wandering_sheep_3d": [{"lines": ["*/Actor: velocity *", "*/Actor: transform *", "*: rng.*"]}],
	"grave_spawner_3d": [{"lines": ["soon: */ghoul_3d.tscn#?/Mesh: transform *"]}],
	# A leaving level refuses what a finishing action adds, and a save holds no bullet.
	"pattern_wizard":
	[
		{
			"moments": ["during1", "after3"],
			"lines": [REFUSED, "*bullet.tscn*", "*Level: children *", "*/Actor*"],
			"warning": "*begin() is still awaiting*",
		}
	],
	"treasure_chest":
	[
		{
			"operations": RETURNS,
			"moments": ["during1"],
			"lines": [REFUSED, "*/gem.tscn#* is missing", "*Level: children *", "*Game: score *"],
		}
	],
	# The dead do not run, so nothing sets up the hidden bar.
	"heralded_dragon": [{"lines": ["*/BossBar: max_value *"]}],
	# Only a load keeps what an initialiser has rolled.
	"skittish_critter":
	[
		{
			"operations": RETURNS,
			"lines": ["*/Actor: size *", "*/Sprite: scale *", "after move *: position *"],
		}
	],
	# A reset leaves static variables.
	"tallied_coin": [{"operations": RESETS, "lines": ["*/Tally: text *", "*Game: flags*"]}],
	# Setters run, and nothing puts back what they do outside the operation.
	"upgradable_tower": [{"operations": RESETS + RETURNS, "lines": ["*Game: score *"]}],
}


## The problems that no limit explains.
static func unexplained(cell: Cell, problems: Array[String]) -> Array[String]:
	var patterns := []
	for limit: Dictionary in _of(cell):
		patterns.append_array(limit.lines)
	return problems.filter(func(line: String) -> bool: return not patterns.any(line.match))


## One problem for each warning that a limit calls for and that is not among `warnings`.
static func missing_warnings(cell: Cell, warnings: Array[String]) -> Array[String]:
	var missing: Array[String] = []
	for limit: Dictionary in _of(cell):
		var matches := func(warning: String) -> bool: return warning.match(limit.warning)
		if "warning" in limit and not warnings.any(matches):
			missing.append("no warning is like " + limit.warning)
	return missing


static func _of(cell: Cell) -> Array:
	return BY_HABIT.get(cell.habit.name, []).filter(
		func(limit: Dictionary) -> bool:
			return (
				cell.operation in limit.get("operations", COMEBACKS)
				and cell.moment in limit.get("moments", [cell.moment])
			)
	)
