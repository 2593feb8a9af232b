//! Writes format 1 by hand, as `docs/save-format.md` has it, so that it can break any rule.

pub fn uint(number: u64) -> Vec<u8> {
    let bytes = number.to_le_bytes();
    match number {
        0..=250 => vec![bytes[0]],
        251..=0xffff => [&[251], &bytes[..2]].concat(),
        0x1_0000..=0xffff_ffff => [&[252], &bytes[..4]].concat(),
        _ => [&[253], &bytes[..]].concat(),
    }
}

pub fn text(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    [&uint(bytes.len() as u64), bytes].concat()
}

pub fn list(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<_> = items.into_iter().collect();
    [uint(items.len() as u64), items.concat()].concat()
}

/// With a header that vouches for it.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(body).to_le_bytes();
    [&b"WSRFSAVE\x01\0\0\0"[..], &checksum, body].concat()
}

/// A Resettable one.
pub fn profile(triggers: &[impl AsRef<[u8]>], regions: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let (triggers, regions) = (triggers.iter().map(text), regions.iter().map(text));
    [vec![0; 5], list(triggers), list(regions)].concat()
}

pub fn address(property: &str) -> Vec<u8> {
    [text("."), text(""), text(""), uint(1), text(property)].concat()
}

pub fn entry(address: u64, value: &[u8]) -> Vec<u8> {
    [uint(address), text(value)].concat()
}

#[derive(Clone, Default)]
pub struct Record {
    pub id: [u8; 16],
    pub container: u64,
    pub profile: u64,
    pub pending: Option<&'static str>,
    pub scene: Option<String>,
    pub baseline: Vec<Vec<u8>>,
    pub state: Vec<Vec<u8>>,
}

impl Record {
    fn bytes(self) -> Vec<u8> {
        let option = |bytes: Option<Vec<u8>>| list(bytes);
        let spawn = |scene| [uint(1), text(scene), text("")].concat();
        let fields = [
            self.id.to_vec(),
            uint(self.container),
            uint(self.profile),
            vec![0; 3],
            option(self.pending.map(text)),
            option(self.scene.map(spawn)),
            list(self.baseline),
            list(self.state),
        ];
        fields.concat()
    }
}

pub struct Save {
    pub containers: Vec<Vec<u8>>,
    pub profiles: Vec<Vec<u8>>,
    pub addresses: Vec<Vec<u8>>,
    pub records: Vec<Record>,
}

impl Save {
    /// A valid save with one row in each table, after `edit`.
    pub fn with(edit: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut save = Self {
            containers: vec![vec![0; 16]],
            profiles: vec![profile(&["Rest"], &["Cave"])],
            addresses: vec![address("health")],
            records: vec![Record::default()],
        };
        edit(&mut save);
        let records = save.records.into_iter().map(Record::bytes).collect();
        let tables = [save.containers, save.profiles, save.addresses, records];
        sealed(&[vec![1], tables.map(list).concat()].concat())
    }

    pub fn with_value(value: &[u8]) -> Vec<u8> {
        Self::with(|save| save.records[0].state.push(entry(0, value)))
    }
}
