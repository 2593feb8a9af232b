//! A manifest's entries as Variants. Each actor is one array, which a `.tres` file keeps on one
//! line, so that changes to a level merge well.

use godot::prelude::*;
use wsrf_core::{Policy, Profile, TagKind, Tags};

use super::Listed;
use crate::engine;

/// One level's actors, by Stable ID.
#[cfg(feature = "editor")]
pub fn encode(actors: &[Listed]) -> VarDictionary {
    let mut rows = VarDictionary::new();
    for actor in actors {
        let policy = &actor.profile.policy;
        let row = varray![
            actor.path.as_str(),
            actor.container.to_string(),
            &engine::packed(actor.profile.regions.written()),
            actor.profile.priority,
            &engine::packed(policy.triggers.written()),
            policy.mode as i64,
            policy.strategy as i64,
            policy.runtime as i64,
            policy.recreate as i64,
            policy.on_return as i64,
        ];
        rows.set(actor.id.to_string(), &row);
    }
    rows
}

/// The actors of all levels, and the number of entries that made no sense.
pub fn decode(levels: &VarDictionary) -> (Vec<Listed>, usize) {
    let mut entries = Vec::new();
    for (_, actors) in levels.iter_shared() {
        match actors.try_to::<VarDictionary>() {
            Ok(actors) => entries.extend(actors.iter_shared().map(|(id, row)| actor(&id, &row))),
            Err(_) => entries.push(None),
        }
    }
    let damaged = entries.iter().filter(|entry| entry.is_none()).count();
    (entries.into_iter().flatten().collect(), damaged)
}

fn actor(id: &Variant, row: &Variant) -> Option<Listed> {
    let row = row.try_to::<VarArray>().ok()?;
    let text = |column| row.get(column)?.try_to::<String>().ok();
    let number = |column| row.get(column)?.try_to::<i64>().ok();
    let tags = |column, kind| Some(Tags::parse(kind, engine::texts(&row.get(column)?)).0);
    Some(Listed {
        id: id.try_to::<String>().ok()?.parse().ok()?,
        path: text(0)?,
        container: text(1)?.parse().ok()?,
        profile: Profile {
            regions: tags(2, TagKind::Region)?.or_default_region(),
            priority: number(3)?,
            policy: Policy::from_numbers(
                tags(4, TagKind::Reason)?,
                // A manifest that the first release wrote has no column for `on_return`.
                [number(5)?, number(6)?, number(7)?, number(8)?, number(9).unwrap_or(0)],
            )?,
        },
    })
}
