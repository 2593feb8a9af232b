//! Reads the process's own memory.

use godot::builtin::StringName;
use godot::obj::InstanceId;

/// The size of a pointer.
pub const WORD: usize = size_of::<usize>();

/// How far into an object a field is looked for.
const SEARCHED_BYTES: usize = 1024;

/// Where a living object lies.
#[inline]
pub fn address_of(object: InstanceId) -> Option<usize> {
    crate::engine::raw::look_up(object).map(|pointer| pointer.expose_provenance())
}

/// An object that may have been looked up already.
///
/// # Safety
/// A living object lies at the address that it gives.
pub unsafe trait Located: Copy {
    fn address(self) -> Option<usize>;
}

// SAFETY: the engine knows only living objects.
unsafe impl Located for InstanceId {
    #[inline(always)]
    fn address(self) -> Option<usize> {
        address_of(self)
    }
}

/// # Safety
/// A proof has shown that a `T` lies at `address`.
#[inline(always)]
pub unsafe fn read<T: Copy>(address: usize) -> T {
    unsafe { std::ptr::with_exposed_provenance::<T>(address).read_unaligned() }
}

/// A copy of one of the engine's values.
///
/// # Safety
/// A proof has shown that a `T` lies at `address`.
pub unsafe fn clone<T: Clone>(address: usize) -> T {
    unsafe { &*std::ptr::with_exposed_provenance::<T>(address) }.clone()
}

/// The word that stands for a name wherever the engine keeps it.
pub fn name_word(name: &StringName) -> usize {
    // SAFETY: the engine's API description gives a StringName the size of a pointer.
    unsafe { name.string_sys().cast::<usize>().read() }
}

/// The pointers in one of the engine's linked lists. `word` reads the memory.
pub fn list(address: usize, word: impl Fn(usize) -> Option<usize>) -> Option<Vec<usize>> {
    let (head, mut all) = (word(address)?, Vec::new());
    if head != 0 {
        // A head has the first link, the last and their count. A link has its value, then the next.
        let (mut link, count) = (word(head)?, word(head.checked_add(2 * WORD)?)? as u32);
        for _ in 0..count {
            all.push(word(link)?);
            link = word(link.checked_add(WORD)?)?;
        }
    }
    Some(all)
}

/// The numbers, for which any bytes are a value.
pub trait Number: Copy + Default + PartialEq {}
impl Number for u8 {}
impl Number for u16 {}
impl Number for i32 {}
impl Number for u32 {}
impl Number for i64 {}
impl Number for u64 {}
impl Number for usize {}
impl Number for f32 {}
impl Number for f64 {}

/// Copies of the memory at several objects of one class, in which their fields are looked for.
pub struct Images<const N: usize>([Vec<u8>; N]);

impl<const N: usize> Images<N> {
    pub fn of(objects: [InstanceId; N]) -> Option<Self> {
        let addresses: Option<Vec<_>> = objects.into_iter().map(address_of).collect();
        Self::at(addresses?.try_into().ok()?)
    }

    pub fn at(addresses: [usize; N]) -> Option<Self> {
        const PAGE_BYTES: usize = 4096;
        // It takes the rest of the object's page, and the next page if that is there.
        let image = |address: usize| {
            let rest = PAGE_BYTES - address % PAGE_BYTES;
            let mut buffers = [rest + PAGE_BYTES, rest].into_iter().map(|length| vec![0; length]);
            // SAFETY: each buffer has room for its length.
            buffers.find_map(|mut it| {
                unsafe { copy(address, it.as_mut_ptr(), it.len()) }.then_some(it)
            })
        };
        let images: Option<Vec<_>> = addresses.into_iter().map(image).collect();
        <[_; N]>::try_from(images?).ok().map(Self)
    }

    /// What each object has at an offset.
    pub fn get<T: Number>(&self, at: usize) -> Option<[T; N]> {
        let mut values = [T::default(); N];
        for (value, image) in values.iter_mut().zip(&self.0) {
            let bytes = image.get(at..at + size_of::<T>())?;
            // SAFETY: there are enough bytes, and any bytes are a `T`.
            *value = unsafe { bytes.as_ptr().cast::<T>().read_unaligned() };
        }
        Some(values)
    }

    /// The first offset from `from` on whose contents `is_it` accepts.
    pub fn find_by<T: Number>(
        &self,
        from: usize,
        is_it: impl Fn(usize, [T; N]) -> bool,
    ) -> Option<usize> {
        let offsets = (from.next_multiple_of(align_of::<T>())..).step_by(align_of::<T>());
        offsets
            .map_while(|at| Some((at, self.get::<T>(at)?)))
            .find(|&(at, it)| is_it(at, it))
            .map(|it| it.0)
    }

    pub fn find<T: Number>(&self, from: usize, values: [T; N]) -> Option<usize> {
        self.find_by(from, |_, found: [T; N]| found == values)
    }
}

/// What lies at `offset` from `address`. The system does the reading, so an address that leads
/// nowhere gives `None` instead of a crash.
pub fn peek<T: Number>(address: usize, offset: usize) -> Option<T> {
    let (mut value, from) = (T::default(), address.checked_add(offset)?);
    // SAFETY: `value` has room for that many bytes, and any bytes are a `T`.
    unsafe { copy(from, (&raw mut value).cast(), size_of::<T>()) }.then_some(value)
}

/// The offsets at which a field of the object at `address` may be, each with the word there.
pub fn fields(address: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..SEARCHED_BYTES).step_by(WORD).map_while(move |at| Some((at, peek(address, at)?)))
}

/// Writing to a pipe fails cleanly if the bytes are not there.
#[cfg(all(unix, not(target_family = "wasm")))]
unsafe fn copy(from: usize, to: *mut u8, length: usize) -> bool {
    use std::io::Read;
    use std::os::fd::AsRawFd;
    // A pipe takes at least 16 KiB without a reader, which is more than is ever copied.
    static PIPE: std::sync::OnceLock<Option<(std::io::PipeReader, std::io::PipeWriter)>> =
        std::sync::OnceLock::new();
    let Some((reader, writer)) = PIPE.get_or_init(|| std::io::pipe().ok()) else {
        return false;
    };
    let source = std::ptr::with_exposed_provenance(from);
    // SAFETY: the system checks `source`, and the caller vouches for `to`.
    unsafe {
        let written = libc::write(writer.as_raw_fd(), source, length).max(0) as usize;
        (&*reader).read_exact(std::slice::from_raw_parts_mut(to, written)).is_ok()
            && written == length
    }
}

#[cfg(windows)]
unsafe fn copy(from: usize, to: *mut u8, length: usize) -> bool {
    use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
    use windows_sys::Win32::System::Threading::GetCurrentProcess;
    let source = std::ptr::with_exposed_provenance(from);
    // SAFETY: the system checks `source`, and the caller vouches for `to`.
    unsafe {
        ReadProcessMemory(GetCurrentProcess(), source, to.cast(), length, std::ptr::null_mut()) != 0
    }
}

/// Every address below the end of a module's memory can be read.
#[cfg(target_family = "wasm")]
unsafe fn copy(from: usize, to: *mut u8, length: usize) -> bool {
    const PAGE_BYTES: u64 = 1 << 16;
    let end = std::arch::wasm32::memory_size(0) as u64 * PAGE_BYTES;
    let is_inside = from != 0 && from as u64 + length as u64 <= end;
    if is_inside {
        // SAFETY: `from` has just been checked, and the caller vouches for `to`.
        unsafe { std::ptr::copy(std::ptr::with_exposed_provenance(from), to, length) };
    }
    is_inside
}
