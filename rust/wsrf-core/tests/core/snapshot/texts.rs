//! Texts in a save that would make the engine load a file.

use crate::support::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use wsrf_core::snapshot::text::{is_outside_file, without_outside_tags};

fn is_own_uid(text: &str) -> bool {
    text == "uid://cgw3ab1"
}

#[test]
fn ordinary_texts_and_tags_of_the_project_are_kept() {
    for text in [
        "[img]res://icon.svg[/img]",
        "[img=32x32]uid://cgw3ab1[/img] [b]Sword[/b]",
        "[img width=8]icons/coin.png[/img]",
        "[font=res://fonts/big.ttf]Hello[/font] [font_size=20]you[/font_size]",
        "see user://notes.txt [1]",
        "[img",
    ] {
        assert_eq!(without_outside_tags(text, is_own_uid), text);
    }
}

#[test]
fn a_tag_that_loads_from_outside_is_shown_as_written() {
    for text in [
        "[img]user://a.tres[/img]",
        "[img]/tmp/a.tres", "[img]uid://other[/img]",
        "[img]res://../a.tres[/img]",
        "[img]../a.tres[/img]",
        "[img]C:\\a.tres[/img]",
        "[img tooltip=\"]res://a\"]user://a.tres[/img]",
        "[font=user://a.tres]a",
        "[font name='/tmp/a.tres']a",
        "[dropcap font=user://a.tres]A",
    ] {
        assert_eq!(without_outside_tags(text, is_own_uid), format!("[lb]{}", &text[1..]));
    }
}

#[test]
fn a_file_outside_counts_if_it_can_hold_a_script_or_is_known_to_be_loaded() {
    for path in ["user://a.gd", "/tmp/a.TSCN", "res://../a.res", "C:\\a.tres. ", "..\\a.scn"] {
        assert!(is_outside_file(path, false), "{path}");
    }
    assert!(is_outside_file("user://photo.png", true));
    for text in ["user://photo.png", "res://a.gd", "a.gd", "/root/Main", "Wait... what?"] {
        assert!(!is_outside_file(text, false), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(512))]
    #[test]
    fn a_text_that_is_saved_and_loaded_again_changes_once_at_most(
        parts in prop::collection::vec(
            select(vec!["[img", "[font", "]", "[", "=", "\"", " ", "é", "user://a", "res://a"]),
            0..12,
        ),
    ) {
        let text = parts.concat();
        let once = without_outside_tags(&text, is_own_uid);
        prop_assert!(!once.contains("[img]user://"));
        prop_assert_eq!(&without_outside_tags(&once, is_own_uid), &once);
        prop_assert_eq!(once.replace("[lb]", "["), text.as_str());
    }
}
