//! Dotted names for regions and reasons.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};
use std::{fmt, ops::Deref};

pub const MAX_TAG_BYTES: usize = 1024;
pub const MAX_TAGS: usize = 256;

pub const DEFAULT_REGION: &str = "WSRF.Region.Default";
/// The reason of a reset that names none.
pub const MANUAL_REASON: &str = "WSRF.Reset.Manual";
pub const SHIPPED_REASONS: [&str; 6] = [
    "WSRF.Reset.Rest",
    "WSRF.Reset.PlayerDeath",
    "WSRF.Reset.Checkpoint",
    "WSRF.Reset.Region",
    "WSRF.Reset.EncounterRestart",
    MANUAL_REASON,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Region,
    Reason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TagError {
    #[error("the tag \"{0}\" has an empty part. Write it as Name or Name.Child")]
    EmptyPart(String),
    #[error("a tag is {0} bytes long. Shorten it to {MAX_TAG_BYTES} at most")]
    TooLong(usize),
    #[error("there are more than {MAX_TAGS} tags in one list. Use fewer")]
    TooMany,
}

/// Equal to another regardless of letter case, spaces around a part and the optional root.
#[derive(Clone, Debug)]
pub struct Tag(Arc<Spelling>);

#[derive(Debug)]
struct Spelling {
    written: Box<str>,
    key: Box<str>,
    hash: u64,
}

impl Tag {
    pub fn parse(kind: TagKind, written: &str) -> Result<Self, TagError> {
        if written.len() > MAX_TAG_BYTES {
            return Err(TagError::TooLong(written.len()));
        }
        // Which small sigma a capital becomes depends on the letters after it, even past a dot.
        let lower = written.to_lowercase().replace('ς', "σ");
        let parts: Vec<&str> = lower.split('.').map(str::trim).collect();
        if parts.contains(&"") {
            return Err(TagError::EmptyPart(written.to_owned()));
        }
        let root = match kind {
            TagKind::Region => ["wsrf", "region"],
            TagKind::Reason => ["wsrf", "reset"],
        };
        let below_root = parts.strip_prefix(&root).filter(|rest| !rest.is_empty());
        let key = below_root.unwrap_or(&parts).join(".");
        Ok(Self(Arc::new(Spelling {
            written: written.into(),
            hash: rustc_hash::FxBuildHasher.hash_one(&key),
            key: key.into(),
        })))
    }

    /// Blank text is no tag rather than a bad one.
    pub fn parse_optional(kind: TagKind, written: &str) -> Result<Option<Self>, TagError> {
        let blank = written.trim().is_empty();
        (!blank).then(|| Self::parse(kind, written)).transpose()
    }

    pub fn written(&self) -> &str {
        &self.0.written
    }

    /// The form in which tags are compared.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// Whether this is `outer` or below it, part by part.
    pub fn is_within(&self, outer: &Tag) -> bool {
        let rest = self.key().strip_prefix(outer.key());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.key == other.0.key
    }
}

impl Eq for Tag {}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.written())
    }
}

/// Distinct tags in the order they were written. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags(Arc<[Tag]>);

impl Tags {
    /// Skips blank entries and repeats. A bad entry costs only itself.
    pub fn parse<S: AsRef<str>>(
        kind: TagKind,
        entries: impl IntoIterator<Item = S>,
    ) -> (Self, Vec<TagError>) {
        let (mut tags, mut errors) = (Vec::new(), Vec::new());
        for entry in entries {
            match Tag::parse_optional(kind, entry.as_ref()) {
                Ok(Some(tag)) if !tags.contains(&tag) => tags.push(tag),
                Ok(_) => {}
                Err(error) => errors.push(error),
            }
            if tags.len() > MAX_TAGS {
                tags.pop();
                errors.push(TagError::TooMany);
                break;
            }
        }
        (Self(tags.into()), errors)
    }

    pub fn shipped_reasons() -> Self {
        static ALL: LazyLock<Tags> =
            LazyLock::new(|| Tags::parse(TagKind::Reason, SHIPPED_REASONS).0);
        ALL.clone()
    }

    /// An actor that names no region is in the default one.
    pub fn or_default_region(self) -> Self {
        static DEFAULT: LazyLock<Tags> =
            LazyLock::new(|| Tags::parse(TagKind::Region, [DEFAULT_REGION]).0);
        if self.is_empty() { DEFAULT.clone() } else { self }
    }

    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.iter().map(Tag::written)
    }
}

impl Deref for Tags {
    type Target = [Tag];

    fn deref(&self) -> &[Tag] {
        &self.0
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written().collect::<Vec<_>>().join(", "))
    }
}
