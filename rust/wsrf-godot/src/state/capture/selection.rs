//! What a state node asks to have captured: its scope, and its extra and excluded properties.

use super::builtin;
use super::layout::{LayoutOverrides, Source};
use super::scan::{self, Found};
use crate::engine::variables;
use crate::engine::{Diagnostics, reflect};
use crate::state::value::{Claimant, Claims};
use godot::prelude::*;
use wsrf_core::suggest;

wsrf_core::numbered!(Scope {
    #[default]
    Standard = "SCOPE_STANDARD",
    Exported = "SCOPE_EXPORTED",
    /// Older scenes have this number, for what is the standard now.
    Retired = "",
    Listed = "SCOPE_LISTED",
});

/// The state node's settings for capturing.
#[derive(Default)]
pub struct Selection {
    pub scope: Scope,
    pub extra: Vec<String>,
    pub excluded: Vec<String>,
    pub owned: Vec<String>,
    /// `None` unless this is an actor's first baseline.
    pub claimant: Option<Claimant>,
    /// The ignored nodes are left out.
    pub is_implicit: bool,
}

/// Where an entry points: a component and one of its properties, or its whole subtree.
type Selected = (usize, Option<StringName>);

impl Selection {
    /// One for each component; `None` for those in an excluded subtree.
    pub(super) fn layout_overrides(
        &self,
        found: &[Found],
        diagnostics: &mut Diagnostics,
    ) -> Vec<Option<LayoutOverrides>> {
        let mut all = vec![
            Some(LayoutOverrides {
                is_listed_only: self.scope == Scope::Listed,
                ..LayoutOverrides::default()
            });
            found.len()
        ];
        for (at, property) in resolve(found, &self.extra, "extra_properties", diagnostics) {
            match (&mut all[at], property) {
                (Some(overrides), Some(property)) => {
                    overrides.added.push((property, Source::Named))
                }
                _ => diagnostics.warn(
                    "an entry of extra_properties names no property. Write it as Node:property",
                ),
            }
        }
        for (at, property) in resolve(found, &self.excluded, "excluded_properties", diagnostics) {
            match (&mut all[at], property) {
                (Some(overrides), Some(property)) => overrides.excluded.push(property),
                (_, None) if at == 0 => diagnostics.warn("excluded_properties names the whole actor. Use STRATEGY_INTERFACE_ONLY instead"),
                (subtree, _) => *subtree = None,
            }
        }
        for (at, found) in found.iter().enumerate() {
            let is_ignored = self.is_implicit
                && at > 0
                && found
                    .handle
                    .node()
                    .as_ref()
                    .is_some_and(crate::actor::implicit::ignored::is_top);
            if all[found.parent as usize].is_none() || is_ignored {
                all[at] = None;
            }
        }
        all
    }

    /// Makes the resource files that `owned_resources` names part of the actor.
    pub(super) fn claim_owned_resources(
        &self,
        found: &[Found],
        all: &mut [Option<LayoutOverrides>],
        claims: &mut Claims,
        diagnostics: &mut Diagnostics,
    ) {
        for (at, property) in resolve(found, &self.owned, "owned_resources", diagnostics) {
            let (Some(overrides), Some(property)) = (&mut all[at], property) else {
                diagnostics.warn("an entry of owned_resources names no captured property. Write it as Node:property");
                continue;
            };
            let live = found[at]
                .handle
                .node()
                .map(|it| variables::read(&it, &property))
                .unwrap_or_default();
            if claims.own_files(&live, diagnostics) == 0
                && crate::state::value::LiveKey::of(&live).is_none()
            {
                diagnostics.warn(format!(
                    "\"{property}\" in owned_resources holds no resource. Assign the file before the end of the actor's first frame"
                ));
            }
            overrides.added.push((property, Source::Owned));
        }
    }
}

/// A message for each entry that matches nothing.
#[cfg(feature = "editor")]
pub fn unmatched_paths(actor: &Gd<Node>, extra: Vec<String>, excluded: Vec<String>) -> Vec<String> {
    let mut diagnostics = Diagnostics::default();
    Selection { extra, excluded, ..Selection::default() }
        .layout_overrides(&scan::scan(actor), &mut diagnostics);
    diagnostics.warnings
}

fn resolve(
    found: &[Found],
    entries: &[String],
    list: &str,
    diagnostics: &mut Diagnostics,
) -> Vec<Selected> {
    if entries.is_empty() {
        return Vec::new();
    }
    let paths = scan::paths_of(found);
    let locate = |entry: &String| {
        let warn = |cause| diagnostics.warn(format!("\"{entry}\" in {list} {cause}"));
        locate(found, &paths, entry).map_err(warn).ok()
    };
    entries.iter().filter(|entry| !entry.trim().is_empty()).filter_map(locate).collect()
}

fn locate(found: &[Found], paths: &[String], entry: &str) -> Result<Selected, String> {
    let (path, property) = entry.split_once(':').unwrap_or(("", entry));
    let parts = path.split('/').map(str::trim).filter(|part| !["", "."].contains(part));
    let path = parts.collect::<Vec<_>>().join("/");
    let unique = |name| {
        let is_it = |node: Gd<Node>| node.get_name() == name && node.is_unique_name_in_owner();
        found.iter().position(|found| found.handle.node().is_some_and(is_it))
    };
    let at = match path.strip_prefix('%').and_then(unique) {
        Some(at) => at,
        None if path.is_empty() => 0,
        None => pick(paths, &path, "component")?,
    };
    let property = property.trim();
    if property.is_empty() {
        return Ok((at, None));
    }
    let node = &found[at].handle.node().ok_or("names a node that has been freed")?;
    let mut names: Vec<String> = builtin::names_for(node).map(str::to_owned).collect();
    let variables = reflect::script_of(node).map(|script| reflect::variables(&script).to_vec());
    let listed = reflect::properties(node).into_iter().chain(variables.unwrap_or_default());
    names.extend(listed.map(|property| property.name.to_string()));
    let classes = std::iter::successors(reflect::script_of(node), |it| it.get_base_script());
    names.extend(classes.flat_map(|it| variables::statics(&it)).map(|it| it.name.to_string()));
    let constants = reflect::script_of(node).map(|script| variables::resource_constants(&script));
    names.extend(constants.iter().flatten().map(StringName::to_string));
    names.sort();
    names.dedup();
    match pick(&names, property, "property") {
        Ok(name) => Ok((at, Some(names[name].as_str().into()))),
        Err(_) if !entry.contains(':') && paths.iter().any(|path| path == property) => {
            Err(format!("names a node, not a property. Did you mean \"{property}:\"?"))
        }
        Err(cause) => Err(cause),
    }
}

/// Letter case matters only where it tells two names apart.
fn pick(names: &[String], typed: &str, what: &str) -> Result<usize, String> {
    if let Some(exact) = names.iter().position(|name| name == typed) {
        return Ok(exact);
    }
    let lower = typed.to_lowercase();
    let alike: Vec<usize> =
        (0..names.len()).filter(|&at| names[at].to_lowercase() == lower).collect();
    match alike[..] {
        [only] => Ok(only),
        [a, b, ..] => Err(format!(
            "could be \"{}\" or \"{}\". Match the letter case of one",
            names[a], names[b]
        )),
        [] => Err(format!("matches no {what}.{}", suggest::hint(typed, names))),
    }
}
