use crate::support::*;
use proptest::prelude::*;
use std::collections::HashSet;
use wsrf_core::tag::{MAX_TAG_BYTES, MAX_TAGS};
use wsrf_core::{Tag, TagError, TagKind, Tags};

#[test]
fn case_spaces_and_the_root_make_no_difference() {
    for typed in ["rest", " REST\t", "wsrf.reset.rest", " WSRF . Reset . Rest "] {
        assert_eq!(reason(typed), reason("WSRF.Reset.Rest"));
    }
    assert_eq!(region("WSRF.Region.Forêt.Île"), region("FORÊT . île"));
}

#[test]
fn a_space_inside_a_part_counts() {
    assert_ne!(region("Boss Room"), region("BossRoom"));
}

#[test]
fn only_the_whole_root_of_its_own_kind_is_optional() {
    assert_ne!(region("WSRF.Reset.Rest"), region("Rest"));
    assert_ne!(reason("WSRF.Region.Cave"), reason("Cave"));
    assert_ne!(region("Region.Cave"), region("Cave"));
    assert_eq!(reason("WSRF.Reset.Region"), reason("Region"));
    assert_eq!(region("WSRF.Region").key(), "wsrf.region");
}

#[test]
fn an_empty_part_is_an_error_that_quotes_the_tag() {
    for typed in ["A..B", ".A", "A.", "A. .B", ".", "WSRF.Region."] {
        let error = Tag::parse(TagKind::Region, typed).unwrap_err();
        assert_mentions(error, &format!("\"{typed}\""));
    }
}

#[test]
fn blank_text_is_no_tag() {
    for blank in ["", "  ", "\t\n"] {
        assert_eq!(Tag::parse_optional(TagKind::Region, blank), Ok(None));
    }
}

#[test]
fn a_tag_is_given_back_as_it_was_written() {
    let tag = region(" wsrf.Region. Cave ");
    assert_eq!(tag.written(), " wsrf.Region. Cave ");
    assert_eq!(tag.to_string(), tag.written());
}

#[test]
fn a_region_is_within_another_part_by_part() {
    let within = |inner, outer| region(inner).is_within(&region(outer));
    assert!(within("Dungeon", "dungeon"));
    assert!(within("Dungeon.Cellar.Well", "WSRF.Region.Dungeon"));
    assert!(!within("Dungeons", "Dungeon"));
    assert!(!within("Dungeon", "Dungeon.Cellar"));
    assert!(!within("Keep.Dungeon", "Dungeon"));
}

/// A Greek capital sigma has two small forms, and the letters behind a dot may sway the choice.
#[test]
fn a_part_folds_alike_whatever_follows_it() {
    assert!(region("ΔΑΣΟΣ.ΣΠΗΛΙΑ").is_within(&region("ΔΑΣΟΣ")));
    assert_eq!(region("ΔΑΣΟΣ.ΣΠΗΛΙΑ"), region("Δασος.Σπηλια"));
}

#[test]
fn a_list_drops_blanks_and_repeats_and_a_bad_entry_costs_only_itself() {
    let (tags, errors) = Tags::parse(TagKind::Region, ["B", "", "A..B", " b ", "A", " "]);
    assert_eq!(tags.to_string(), "B, A");
    assert_eq!(errors, [TagError::EmptyPart("A..B".into())]);
}

#[test]
fn an_actor_that_names_no_region_is_in_the_default_one() {
    let regions = |written| tags(TagKind::Region, &[written]).or_default_region();
    assert_eq!(*regions(" "), [region("default")]);
    assert_eq!(*regions("Cave"), [region("Cave")]);
}

#[test]
fn tags_and_lists_have_a_greatest_length() {
    let parse = |length| Tag::parse(TagKind::Region, &"x".repeat(length)).err();
    assert_eq!(parse(MAX_TAG_BYTES), None);
    assert_eq!(parse(MAX_TAG_BYTES + 1), Some(TagError::TooLong(MAX_TAG_BYTES + 1)));
    let list = |length: usize| Tags::parse(TagKind::Region, (0..length).map(|n| n.to_string()));
    assert_eq!(list(MAX_TAGS).1, []);
    let (kept, errors) = list(MAX_TAGS + 9);
    assert_eq!((kept.len(), errors), (MAX_TAGS, vec![TagError::TooMany]));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_way_to_type_a_tag_is_one_tag(
        parts in prop::collection::vec(("[a-zéüж0-9]{1,5}", " {0,2}", any::<bool>()), 1..4),
        root in prop::sample::select(&["", "WSRF.Region.", "wsrf . REGION ."][..]),
    ) {
        let clean: Vec<_> = parts.iter().map(|(name, ..)| name.as_str()).collect();
        let typed: Vec<_> = parts.iter().map(|(name, pad, shouted)| {
            let name = if *shouted { name.to_uppercase() } else { name.clone() };
            format!("{pad}{name}{pad}")
        }).collect();
        let typed = region(&format!("{root}{}", typed.join(".")));
        prop_assert_eq!(typed.key(), clean.join("."));
        prop_assert!(HashSet::from([region(&clean.join("."))]).contains(&typed));
    }

    #[test]
    fn text_is_a_tag_unless_a_part_is_blank(text in "(\\PC|[. ]){0,12}") {
        let blank_part = text.split('.').any(|part| part.trim().is_empty());
        prop_assert_eq!(Tag::parse(TagKind::Reason, &text).is_err(), blank_part);
    }
}
