//! A save as JSON, for a bug report. Nothing that the save names is loaded.

use crate::ops::slots::storage::{self, SavePath};
use crate::save::plain;
use godot::classes::{Json, Marshalls};
use godot::prelude::*;
use wsrf_core::snapshot::datum::{NodeBase, Token};
use wsrf_core::snapshot::{self, Entry, Head, ObjectName, SavedObject, SavedRecord, Source};
use wsrf_core::{ContainerId, StableId};

/// A JSON object with these fields, in this order.
macro_rules! object {
    ($($name:literal => $value:expr),* $(,)?) => {{
        let mut fields = VarDictionary::new();
        $(fields.set($name, &$value.to_variant());)*
        fields.to_variant()
    }};
}

/// Fails with the cause. A damaged save is not replaced by its backup.
pub fn dump(path: &GString, key: &GString) -> Result<String, String> {
    let encryption = &snapshot::Encryption::new(&key.to_string(), false);
    let path = SavePath::parse(path).map_err(|error| error.to_string())?;
    let unreadable = |cause: &dyn std::fmt::Display| format!("\"{path}\" cannot be read: {cause}");
    let loaded = storage::read(&path, encryption).map_err(|error| unreadable(&error))?;
    if loaded.is_backup {
        return Err(unreadable(&format!("it is damaged. Its backup \"{path}.bak\" is whole")));
    }
    let head = Head::of(&loaded.bytes, encryption).map_err(|error| unreadable(&error))?;
    let (snapshot, _) =
        snapshot::decode_with(&loaded.bytes, encryption).map_err(|error| unreadable(&error))?;
    let picture = (!head.thumbnail.is_empty())
        .then(|| Marshalls::singleton().raw_to_base64(&head.thumbnail.into()));
    let whole = object! {
        "format" => loaded.bytes[snapshot::MAGIC.len()],
        "game_version" => head.game_version,
        "saved_at" => head.saved_at,
        "play_time" => head.play_time,
        "scene" => optional(head.scene.map(|scene| text(&scene.path))),
        "info" => value(&mut &head.info[..]),
        "thumbnail_png_base64" => optional(picture),
        "covers_resettable" => snapshot.covers_resettable,
        "records" => list(snapshot.records.iter().map(record)),
        "objects" => list(snapshot.objects.iter().map(saved_object)),
    };
    let json = Json::stringify_ex(&whole).indent("  ").sort_keys(false).full_precision(true);
    Ok(json.done().to_string())
}

fn record(record: &SavedRecord) -> Variant {
    let (policy, content) = (&record.profile.policy, &record.content);
    let spawn = content.spawn.as_ref().map(|spawn| {
        object! { "scene" => text(&spawn.scene.path), "wsrf_id" => text(&spawn.wsrf_id) }
    });
    object! {
        "id" => record.id.to_string(),
        "container" => record.container.to_string(),
        "policy" => object! {
            "mode" => format!("{:?}", policy.mode),
            "triggers" => list(policy.triggers.written().map(text)),
            "strategy" => format!("{:?}", policy.strategy),
            "runtime" => format!("{:?}", policy.runtime),
            "recreate" => format!("{:?}", policy.recreate),
            "on_return" => format!("{:?}", policy.on_return),
        },
        "regions" => list(record.profile.regions.written().map(text)),
        "priority" => record.profile.priority,
        "depth" => record.depth,
        "destroyed" => record.destroyed,
        "consumed" => record.consumed,
        "pending" => optional(record.pending.as_ref().map(|reason| text(reason.written()))),
        "spawn" => optional(spawn),
        "baseline" => list(content.baseline.iter().map(entry)),
        "state" => list(content.state.iter().map(entry)),
    }
}

fn entry(Entry { address, value: bytes }: &Entry) -> Variant {
    object! {
        "component" => text(&address.component),
        "class" => text(&address.class),
        "capturer" => text(&address.capturer),
        "version" => address.version,
        "game_version" => address.game_version,
        "property" => text(&address.property),
        "value" => value(&mut &bytes[..]),
    }
}

fn saved_object(saved: &SavedObject) -> Variant {
    object! {
        "name" => object_name(saved.name),
        "is_baseline" => saved.is_baseline,
        "actor" => saved.actor.to_string(),
        "source" => match &saved.source {
            Source::File(file) => text(&file.path),
            other => text(&format!("{other:?}")),
        },
        "game_version" => saved.game_version,
        "value" => value(&mut &saved.value[..]),
    }
}

/// Reads one datum that has been checked. What JSON has no type for is written as in a scene file.
fn value(bytes: &mut &[u8]) -> Variant {
    let Ok(token) = Token::read(bytes) else {
        return Variant::nil();
    };
    let inner: Vec<_> = (0..token.contents().unwrap_or(0)).map(|_| value(bytes)).collect();
    match token {
        Token::Array { .. } => list(inner),
        Token::Dictionary { .. } => pairs(&inner),
        Token::Private { class, script, .. } => {
            object! { "class" => text(class), "script" => text(script), "properties" => pairs(&inner) }
        }
        Token::Shared { path, .. } => object! { "resource" => text(path) },
        Token::Object(name) => object! { "object" => object_name(name) },
        Token::Node { base: NodeBase::Actor(id), path } => {
            object! { "node" => text(path), "actor" => StableId::from_bytes(id).to_string() }
        }
        Token::Node { base: NodeBase::Container(id), path } => {
            object! { "node" => text(path), "container" => ContainerId::from_bytes(id).to_string() }
        }
        Token::Callable { method, .. } => {
            object! { "method" => text(method), "object_and_arguments" => list(inner) }
        }
        Token::Signal(name) => {
            object! { "signal" => text(name), "of" => optional(inner.first().cloned()) }
        }
        Token::String(written) | Token::StringName(written) => text(written),
        Token::Enum { name, number, .. } => object! { "enum" => text(name), "number" => number },
        Token::ErasedKeys { .. } => text("@erased"),
        Token::Float(number) if number.is_finite() => number.to_variant(),
        Token::Nil | Token::Bool(_) | Token::Int(_) => plain::read(&token).unwrap_or_default(),
        _ => match plain::read(&token) {
            Some(plain) => text(&godot::global::var_to_str(&plain).to_string()),
            None => object! { "unsaved" => true },
        },
    }
}

/// A JSON object if the keys are distinct texts, and else a list of pairs.
fn pairs(keys_and_values: &[Variant]) -> Variant {
    let pairs = keys_and_values.as_chunks::<2>().0;
    let mut fields = VarDictionary::new();
    for [key, value] in pairs.iter().filter(|[key, _]| key.get_type() == VariantType::STRING) {
        fields.set(key, value);
    }
    if fields.len() == pairs.len() {
        fields.to_variant()
    } else {
        object! { "pairs" => list(pairs.iter().map(|pair| list(pair.clone()))) }
    }
}

/// Godot's `JSON` writes most control characters as they are, which other parsers refuse.
fn text(written: &str) -> Variant {
    let shown = |it: char| match it {
        '\n' | '\r' | '\t' | ' '.. => it.to_string(),
        _ => it.escape_unicode().to_string(),
    };
    written.chars().map(shown).collect::<String>().to_variant()
}

fn object_name(name: ObjectName) -> String {
    format!("{:016x}", name.0)
}

fn list(items: impl IntoIterator<Item = Variant>) -> Variant {
    items.into_iter().collect::<VarArray>().to_variant()
}

fn optional(value: Option<impl ToGodot>) -> Variant {
    value.map(|value| value.to_variant()).unwrap_or_default()
}
