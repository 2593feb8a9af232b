use wsrf_core::freeing::frees_after;

/// Whether `on_end` frees after "die", and after "swing".
fn frees(body: &str) -> [bool; 2] {
    let source = format!("func on_end(name):\n{body}\n\nfunc vanish():\n\tqueue_free()\n");
    ["die", "swing"].map(|animation| frees_after(&source, "on_end", animation))
}

#[test]
fn a_condition_that_names_an_animation_counts_only_for_that() {
    for body in [
        "\tif name == \"swing\":\n\t\trest()\n\telif name == &\"die\":\n\n\t\tqueue_free()",
        "\tmatch name:\n\t\t'swing': rest()\n\t\t'die': self.queue_free()",
        "\tif name == \"die\":\n\t\tvanish()",
    ] {
        assert_eq!(frees(body), [true, false], "{body}");
    }
}

#[test]
fn a_free_with_no_such_condition_counts_for_any() {
    for body in ["\tif is_dead:\n\t\towner.queue_free()", "\tqueue_free.call_deferred()"] {
        assert_eq!(frees(body), [true, true], "{body}");
    }
}

#[test]
fn a_free_of_another_node_in_a_comment_or_in_an_uncalled_function_does_not_count() {
    for body in ["\teffect.queue_free()", "\tpass # then: queue_free()", "\trest()"] {
        assert_eq!(frees(body), [false, false], "{body}");
    }
}
