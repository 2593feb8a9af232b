use wsrf_core::delayed_free::find;

fn found(source: &str) -> Option<(String, Option<f64>)> {
    find(source).map(|function| (function.name, function.seconds))
}

#[test]
fn the_waits_before_the_free_add_up() {
    let source = "func die():\n\tawait get_tree().create_timer(0.5).timeout\n\
                  \tawait get_tree().create_timer( 1, false).timeout\n\tqueue_free()";
    assert_eq!(found(source), Some(("die".into(), Some(1.5))));
}

#[test]
fn a_wait_that_is_not_a_plain_number_is_unknown() {
    let source = "func die():\n\tget_tree().create_timer(delay).timeout.connect(queue_free)";
    assert_eq!(found(source), Some(("die".into(), None)));
}

#[test]
fn a_free_in_another_function_a_comment_or_before_the_wait_is_not_delayed() {
    let source = "func blink():\n\tqueue_free()\n\tawait get_tree().create_timer(1).timeout\n\
                  \t# queue_free()\nfunc die():\n\tqueue_free()";
    assert_eq!(found(source), None);
}
