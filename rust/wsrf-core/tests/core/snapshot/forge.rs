//! Writes format 3 by hand, as `docs/save-format.md` has it, so that it can break any rule.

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

/// A head that says nothing.
pub const EMPTY_HEAD: [u8; 20] = [0; 20];

/// The 16 bytes that every format after the first starts with.
pub fn prefix(version: u32) -> Vec<u8> {
    let start = [&b"WSRFSAVE"[..], &version.to_le_bytes()].concat();
    [&start[..], &crc32fast::hash(&start).to_le_bytes()].concat()
}

/// With a header whose lengths and checksums are right.
pub fn sealed_with(head: &[u8], body: &[u8]) -> Vec<u8> {
    with_header(&[&[0], head].concat(), &[&[0], body].concat())
}

/// For a head and a body that each start with the byte that says how they are wrapped.
pub fn with_header(head: &[u8], body: &[u8]) -> Vec<u8> {
    let numbers = [head.len() as u32, body.len() as u32, crc32fast::hash(body)];
    let header = [prefix(3), numbers.map(u32::to_le_bytes).concat()].concat();
    let checksum = crc32fast::hash(&[&header, head].concat()).to_le_bytes();
    [&header[..], &checksum, head, body].concat()
}

pub fn sealed(body: &[u8]) -> Vec<u8> {
    sealed_with(&EMPTY_HEAD, body)
}

/// The body of a save whose head is empty.
pub fn body_of(save: &[u8]) -> Vec<u8> {
    match &save[33 + EMPTY_HEAD.len()..] {
        [1, _, _, _, _, compressed @ ..] => {
            miniz_oxide::inflate::decompress_to_vec_zlib(compressed).unwrap()
        }
        plain => plain[1..].to_vec(),
    }
}

/// A Resettable one.
pub fn profile(triggers: &[impl AsRef<[u8]>], regions: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let (triggers, regions) = (triggers.iter().map(text), regions.iter().map(text));
    [vec![0; 6], list(triggers), list(regions)].concat()
}

pub fn address(property: &str) -> Vec<u8> {
    [text("."), text(""), text(""), uint(1), text(property), uint(0)].concat()
}

pub fn entry(address: u64, value: &[u8]) -> Vec<u8> {
    [uint(address), text(value)].concat()
}

/// An object of the states. `source` is its tag and its fields.
pub fn object(name: u64, source: &[u8], value: &[u8]) -> Vec<u8> {
    [&uint(name), &[0; 17][..], source, &[0], &text(value)].concat()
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
    pub objects: Vec<Vec<u8>>,
}

impl Save {
    /// A valid save with one row in each table, after `edit`.
    pub fn with(edit: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut save = Self {
            containers: vec![vec![0; 16]],
            profiles: vec![profile(&["Rest"], &["Cave"])],
            addresses: vec![address("health")],
            records: vec![Record::default()],
            objects: Vec::new(),
        };
        edit(&mut save);
        let records = save.records.into_iter().map(Record::bytes).collect();
        let tables = [save.containers, save.profiles, save.addresses, records, save.objects];
        sealed(&[vec![1], tables.map(list).concat()].concat())
    }

    pub fn with_value(value: &[u8]) -> Vec<u8> {
        Self::with(|save| save.records[0].state.push(entry(0, value)))
    }
}
