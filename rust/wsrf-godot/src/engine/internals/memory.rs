//! Reads the process's own memory.

use godot::obj::InstanceId;
use godot::sys::interface_fn;

/// The size of a pointer.
pub const WORD: usize = size_of::<usize>();

/// How far into an object a field is looked for.
const SEARCHED_BYTES: usize = 1024;

/// Where a living object lies.
#[inline]
pub fn address_of(object: InstanceId) -> Option<usize> {
    crate::engine::raw::look_up(object).map(|pointer| pointer.expose_provenance())
}

/// # Safety
/// A living object lies at `address`.
pub unsafe fn id_at(address: usize) -> InstanceId {
    let object = std::ptr::with_exposed_provenance(address);
    InstanceId::from_i64(unsafe { interface_fn!(object_get_instance_id)(object) } as i64)
}

/// # Safety
/// A proof has shown that a `T` lies at `address`.
#[inline(always)]
pub unsafe fn read<T: Copy>(address: usize) -> T {
    unsafe { std::ptr::with_exposed_provenance::<T>(address).read_unaligned() }
}

/// The integers, for which any bytes are a value.
pub trait Integer: Copy + Default + PartialEq {}
impl Integer for usize {}
impl Integer for u32 {}
impl Integer for i64 {}

/// What lies at `offset` from `address`. The system does the reading, so an address that leads
/// nowhere gives `None` instead of a crash.
pub fn peek<T: Integer>(address: usize, offset: usize) -> Option<T> {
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
    let Ok((mut reader, writer)) = std::io::pipe() else {
        return false;
    };
    let source = std::ptr::with_exposed_provenance(from);
    // SAFETY: the system checks `source`, and the caller vouches for `to`.
    unsafe {
        libc::write(writer.as_raw_fd(), source, length) == length as isize
            && reader.read_exact(std::slice::from_raw_parts_mut(to, length)).is_ok()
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
