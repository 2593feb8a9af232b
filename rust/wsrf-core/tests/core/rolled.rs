use wsrf_core::rolled::variables;

#[test]
fn only_what_the_set_up_rolls_is_found() {
    let source = "\
var gold := randi_range(1, 9)
@onready var mood = MOODS.pick_random()
var randiness := 3 # randi()

func _ready() -> void:
\tself.size = randf()

\tdeck.shuffle()

func hit() -> void:
\tdamage = randi()
\tvar luck := randf()
";
    assert_eq!(variables(source), ["gold", "mood", "size", "deck"]);
}

#[test]
fn a_script_that_chooses_its_seed_is_trusted() {
    assert!(variables("func _ready():\n\tdice.seed = 7\n\tgold = dice.randi()").is_empty());
}
