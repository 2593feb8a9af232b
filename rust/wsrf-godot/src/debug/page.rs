//! One page of the records that pass the World State tab's filters.

use godot::prelude::*;
use wsrf_core::{Mode, Presence, Record, Tags};

use crate::world;

struct Filter {
    /// In lower case. Each must occur in the path, a region or the id.
    words: Vec<String>,
    presence: Option<Presence>,
    mode: Option<Mode>,
    pending_only: bool,
}

impl Filter {
    fn admits<B>(&self, record: &Record<B>, path: &str) -> bool {
        let mentions = |word: &String| {
            path.to_lowercase().contains(word)
                || record.profile().regions.iter().any(|it| it.key().contains(word))
                || record.id().to_string().starts_with(word) && word.len() >= ID_PREFIX
        };
        self.presence.is_none_or(|it| it == record.presence())
            && self.mode.is_none_or(|it| it == record.policy().mode)
            && (!self.pending_only || record.pending_reason().is_some())
            && self.words.iter().all(mentions)
    }
}

/// A shorter word, such as "bed" or "12", begins some id by chance.
const ID_PREFIX: usize = 8;

pub fn of_records(question: &VarDictionary) -> Option<VarDictionary> {
    let number = |key: &str| question.get(key)?.try_to::<i64>().ok();
    let search = question.get("search")?.stringify().to_string().to_lowercase();
    let filter = Filter {
        words: search.split_whitespace().map(str::to_owned).collect(),
        presence: Presence::from_number(number("presence")?),
        mode: Mode::from_number(number("mode")?),
        pending_only: question.get("pending")?.booleanize(),
    };
    let size = usize::try_from(number("page_size")?).ok()?.max(1);
    let wanted = usize::try_from(number("page")?).ok()?;

    Some(world::with(|world| {
        let all = world.ledger.iter().map(|(key, record)| (world.label(key), record));
        let mut matching: Vec<_> =
            all.filter(|(path, record)| filter.admits(record, path)).collect();
        matching.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.id().cmp(&b.1.id())));
        let page = wanted.min(matching.len().saturating_sub(1) / size);
        let shown = matching.iter().skip(page * size).take(size);
        let records: Array<VarDictionary> = shown.map(|(path, record)| row(path, record)).collect();
        vdict! {
            "total" => world.ledger.iter().len() as i64,
            "matching" => matching.len() as i64,
            "page" => page as i64,
            "records" => &records,
        }
    }))
}

fn row<B>(path: &str, record: &Record<B>) -> VarDictionary {
    let texts = |tags: &Tags| tags.written().map(GString::from).collect::<PackedStringArray>();
    vdict! {
        "stable_id" => record.id().to_string(),
        "path" => path,
        "presence" => record.presence() as i64,
        "destroyed" => record.is_destroyed(),
        "consumed" => record.is_consumed(),
        "pending_restore" => record.pending_reason().is_some(),
        "regions" => &texts(&record.profile().regions),
        "persistence_mode" => record.policy().mode as i64,
        "triggers" => &texts(&record.policy().triggers),
    }
}
