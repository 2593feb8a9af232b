//! What the addon's own editor scripts call, through `addons/wsrf/editor/tools.gd`.

use godot::prelude::*;
use wsrf_core::tag::{DEFAULT_REGION, SHIPPED_REASONS};
use wsrf_core::{ContainerId, Tag, TagKind, Tags};

use super::checks::Edited;
use super::outline::ROOT;
use super::validation::{self, Finding};
use super::{manifest_builder, pinning, project, setup};
use crate::engine::{self, packed, reflect};
use crate::ops::manifest;

/// Scripts cannot name an internal class, so this is not part of the public interface. The base
/// keeps it among the editor's classes.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = EditorScript)]
struct WsrfEditorTools {}

#[godot_api]
impl WsrfEditorTools {
    #[func]
    fn pin(root: Gd<Node>) {
        pinning::pin(&root);
        Edited::forget();
    }

    #[func]
    fn dump_save(path: GString) -> VarDictionary {
        let result = super::dump::dump(
            &path,
            &godot::classes::Os::singleton().get_environment("WSRF_ENCRYPTION_KEY"),
        );
        vdict! { "ok" => result.is_ok(), "message" => result.unwrap_or_else(|cause| cause) }
    }

    #[func]
    fn forget_outline() {
        Edited::forget();
    }

    #[func]
    fn describe(node: Gd<Node>) -> VarDictionary {
        let Some((edited, at)) = Edited::around(&node) else {
            return VarDictionary::new();
        };
        let (outline, ids) = (&edited.checked.outline, &edited.checked.ids);
        let state = outline.state_node(at);
        // A level's id comes from its file.
        let is_saved = !outline[ROOT].scene.is_empty();
        let is_level = manifest_builder::is_level(outline);
        let identity = ids.get(at).filter(|_| state.is_some());
        let in_unmarked_scene = identity.is_some_and(|it| it.level == ROOT) && !is_level;
        let id_state = match identity {
            None => "none",
            Some(identity) if identity.is_runtime => "spawned",
            Some(_) if in_unmarked_scene && outline.is_actor(ROOT) => "per_instance",
            Some(_) if !is_saved => "unsaved",
            Some(_) if in_unmarked_scene => "if_current",
            Some(_) => "known",
        };
        let has_id = ["if_current", "known"].contains(&id_state);
        let stable_id = identity.filter(|_| has_id).map(|it| it.id.to_string());
        vdict! {
            "stable_id" => stable_id.unwrap_or_default(),
            "id_state" => id_state,
            "regions" => &packed(outline.regions(at).0.or_default_region().written()),
            "warnings" => &packed(state.map(|state| edited.problems(state)).unwrap_or_default()),
        }
    }

    #[func]
    fn offered_tags(reasons: bool) -> PackedStringArray {
        let (shipped, setting) = if reasons {
            (&SHIPPED_REASONS[..], setup::PROJECT_REASONS)
        } else {
            (&[DEFAULT_REGION][..], setup::PROJECT_REGIONS)
        };
        let declared = engine::texts(&engine::setting(setting));
        let all = shipped.iter().map(ToString::to_string).chain(declared);
        packed(Tags::parse(kind(reasons), all).0.written().map(str::trim))
    }

    #[func]
    fn parse_tag(written: String, reason: bool) -> VarDictionary {
        let (key, error) = match Tag::parse(kind(reason), &written) {
            Ok(tag) => (tag.key().to_owned(), String::new()),
            Err(error) => (written, format!("Not valid: {error}.")),
        };
        vdict! { "key" => key, "error" => error }
    }

    #[func]
    fn scenes() -> PackedStringArray {
        packed(project::scenes())
    }

    #[func]
    fn level_names() -> VarDictionary {
        let mut names = VarDictionary::new();
        for scene in project::scenes() {
            let id = ContainerId::level(&reflect::scene_identity(&scene), "", None);
            names.set(id.to_string(), &GString::from(&scene).get_file().get_basename());
        }
        names
    }

    #[func]
    fn validate_scene(scene: String) -> Array<VarDictionary> {
        rows(&scene, validation::of_scene(&scene))
    }

    #[func]
    fn validate_manifest() -> Array<VarDictionary> {
        let path = manifest::path().unwrap_or_default();
        rows(&path.to_string(), validation::of_manifest())
    }

    #[func]
    fn rebuild_manifest() -> VarDictionary {
        let outcome = manifest_builder::rebuild();
        let ok = outcome.is_ok();
        vdict! { "ok" => ok, "message" => outcome.unwrap_or_else(|error| error) }
    }
}

fn kind(is_reason: bool) -> TagKind {
    if is_reason { TagKind::Reason } else { TagKind::Region }
}

fn rows(file: &str, findings: impl IntoIterator<Item = Finding>) -> Array<VarDictionary> {
    let row = |it: Finding| vdict! { "file" => file, "node" => it.node, "message" => it.message };
    findings.into_iter().map(row).collect()
}
